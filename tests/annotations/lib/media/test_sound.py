import numpy as np
import pytest

from annotations.lib.media import sound
from tests import voices
from tests.data import DATA, needs_data


def problem(content):
    try:
        sound.check(content)
    except sound.Unfit as unfit:
        return unfit.code
    return ""


@needs_data
def test_no_real_recording_is_refused_even_20_decibels_quieter():
    paths = [path for path in (DATA / "speech").glob("*/*") if path.suffix != ".tsv"]
    assert len(paths) == 54
    for path in paths:
        content = path.read_bytes()
        assert 1.5 < sound.check(content).seconds < 9, path
        assert problem(voices.wav(sound.decode(content) / 10)) == "", path


@pytest.mark.parametrize(
    ("format", "codec", "suffix"),
    [
        ("webm", "libopus", "webm"),
        ("ogg", "libopus", "ogg"),
        ("mp4", "aac", "m4a"),
        ("3gp", "aac", "m4a"),
        ("adts", "aac", "aac"),
        ("mp3", "libmp3lame", "mp3"),
        ("wav", "pcm_s16le", "wav"),
        ("flac", "flac", "flac"),
    ],
)
def test_each_format_is_read_and_its_tags_reach_no_copy(format, codec, suffix):
    content = voices.encoded(voices.samples(2), format, codec, title="Asha at home")
    heard = sound.check(content)
    assert (heard.suffix, heard.seconds) == (suffix, pytest.approx(2, abs=0.15))
    for write in (sound.flac, sound.mp3):
        copy = write(sound.decode(content))
        assert b"Asha" not in copy
        assert sound.check(copy).seconds == pytest.approx(heard.seconds, abs=0.1)


def test_amr_is_read():
    """PyAV has no encoder for it. Any bits after a frame's header are 20 ms of sound."""
    bits = np.random.default_rng(0)
    content = b"#!AMR\n" + b"".join(b"\x3c" + bits.bytes(31) for _ in range(100))
    assert sound.check(content)[:2] == ("amr", pytest.approx(2, abs=0.01))


def test_what_is_no_sentence_is_refused():
    hiss = np.random.default_rng(0).normal(0, 0.003, 3 * sound.RATE)
    knock = np.concatenate([voices.samples(0.25), np.zeros(2 * sound.RATE)])
    whole = voices.encoded(voices.samples(2), "mp4", "aac")
    for content, expected in [
        (voices.wav(np.zeros(3 * sound.RATE)), "silent"),
        (voices.wav(np.full(3 * sound.RATE, 0.2)), "silent"),
        (voices.wav(hiss), "silent"),
        (voices.wav(voices.samples(0.6)), "short"),
        (voices.wav(np.zeros(0)), "short"),
        (voices.wav(knock), "short"),
        (voices.wav(voices.samples(62)), "long"),
        (voices.wav() + bytes(sound.MAX_BYTES), "large"),
        (whole[: len(whole) // 2], "unreadable"),
        (b"", "unreadable"),
        (b"ID3", "unreadable"),
        (b"OggS" + bytes(500), "unreadable"),
        (b"#EXTM3U\nother.mp3\n", "unreadable"),
    ]:
        assert problem(content) == expected, content[:20]


def test_other_tags_do_not_make_another_recording():
    said = voices.samples()
    one, other = (voices.encoded(said, "mp3", "libmp3lame", title=title) for title in "ab")
    assert one != other
    assert sound.check(one).digest == sound.check(other).digest
