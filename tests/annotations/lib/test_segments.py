from annotations.lib.segments import segments


def test_spaced_scripts_keep_their_tokens():
    assert segments("लड़की नाच रही है, OK") == ["लड़की", "नाच", "रही", "है", "ok"]


def test_unspaced_scripts_are_cut_so_that_sentences_share_pieces():
    assert segments("猫在跑 fast") == ["猫", "在", "跑", "fast"]
    assert set(segments("แมววิ่งเร็ว")) & set(segments("หมาวิ่งช้า"))
