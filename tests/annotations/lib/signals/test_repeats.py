from annotations.lib.signals import repeats

PLAIN = ["a dog runs", "a cat sleeps", "two men talk", "a girl sings", "a bird flies"]
LONG = [
    "A woman wearing yellow boots carries three heavy baskets across the market",
    "Several children are throwing snowballs behind their grandmother's wooden house",
    "An elderly fisherman slowly repairs his tangled green nets beside the harbour",
]


def submit(texts, seen, assignment, scope="1 en"):
    prints = repeats.Fingerprints.of(texts, scope)
    flags = list(prints.flags(seen))
    seen.update(dict.fromkeys(prints.new(seen), assignment))
    return flags


def test_own_sentences_are_flagged_at_their_third_use():
    assert not list(repeats.own(PLAIN, PLAIN))
    disguised = [f"{text.upper()} {n}!" for n, text in enumerate(PLAIN)]
    [flag] = repeats.own(disguised, PLAIN * 2)
    assert flag.detail.startswith("5 of 5 sentences")


def test_one_sentence_for_a_whole_task_is_flagged():
    assert [flag.signal for flag in repeats.own(PLAIN[:1] * 5, [])] == ["repeated"]


def test_one_stock_sentence_among_good_ones_is_flagged_at_its_fifth_use():
    assert not list(repeats.own(PLAIN, PLAIN[:1] * 3))
    assert "5 times" in next(repeats.own(PLAIN, PLAIN[:1] * 4)).detail


def test_long_copies_are_found_despite_a_changed_word():
    seen = {}
    assert not submit(LONG, seen, 7)
    edited = [LONG[0].replace("yellow", "red"), LONG[1] + " today", "a new sentence"]
    assert not submit(edited, dict(seen), 8, scope="2 en")
    [flag] = submit(edited, seen, 8)
    assert "2 of 3" in flag.detail
    assert "assignment 7" in flag.detail


def test_plain_sentences_are_a_copy_only_as_a_whole_page_for_the_third_time():
    seen = {}
    assert not submit(PLAIN, seen, 1)
    assert not submit(PLAIN, seen, 2)
    assert not submit([*PLAIN[:4], "a fish swims"], seen, 3)
    assert "1 and 2" in submit(PLAIN[::-1], seen, 4)[0].detail


def test_a_short_example_may_be_a_coincidence():
    shown = [*PLAIN[:2], LONG[0]]
    assert not list(repeats.examples(PLAIN[1:], shown))
    assert list(repeats.examples(PLAIN, shown))
    assert list(repeats.examples([LONG[0].lower() + " now."], shown))
