"""Recordings of speech: what is accepted, and copies with nothing but the sound."""

import hashlib
import io
import re
import time
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    Samples = NDArray[float32]

RATE = 16_000  # what speech models take
MAX_BYTES = 12_000_000  # a minute of WAV in stereo
MAX_TASK_BYTES = 64_000_000
MAX_SECONDS = 60
# A file made to be slow is given up after this much work for each second that it may last.
CPU_A_SECOND = 0.05
SHORTEST = 1.0
# Loudness is measured in windows, in decibels below full scale. static/work/takes.js does the
# same on the phone. A recording's level is the one that it keeps up for LOUD_WINDOWS.
WINDOW, LOUD_WINDOWS = 0.02, 10
SILENT = -55
# Speech rises and falls. A room's hum or hiss does not, so it is silence up to a higher level.
STEADY_RANGE, STEADY_SILENT = 6, -46
SPEECH_RANGE, SHORTEST_SPEECH = 25, 0.4  # seconds within that many decibels of its level
# By suffix: its first bytes and its demuxer. Naming that keeps FFmpeg from following a playlist.
FORMATS = {
    "webm": (rb"\x1a\x45\xdf\xa3", "matroska"),
    "ogg": (rb"OggS", "ogg"),
    "m4a": (rb"\0...(?:ftyp|moov|mdat|wide)", "mov"),  # 3GP too
    "wav": (rb"RIFF....WAVE", "wav"),
    "amr": (rb"#!AMR", "amr"),
    "flac": (rb"fLaC", "flac"),
    "aac": (rb"\xff[\xf0\xf1\xf8\xf9]", "aac"),
    "mp3": (rb"\xff[\xe2-\xff]", "mp3"),
}
NAMES = "WebM, Ogg, MP4, AAC, MP3, WAV, AMR or FLAC"


class Unfit(Exception):
    """`code` is unreadable, large, long, short or silent."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


class Heard(NamedTuple):
    suffix: str
    seconds: float
    digest: str  # of the samples, so other tags or another container do not change it


def check(content: bytes) -> Heard:
    samples = decode(content)
    require_speech(samples)
    return Heard(_suffix(content), len(samples) / RATE, hashlib.sha256(samples.data).hexdigest())


def decode(content: bytes, most_seconds: int = MAX_SECONDS) -> "Samples":
    """One channel at RATE. Its length is counted, since browsers write none in the header."""
    import av
    import numpy as np

    if len(content) > MAX_BYTES * most_seconds / MAX_SECONDS:
        raise Unfit("large")
    demuxer = FORMATS[_suffix(content)][1]
    pieces, length = [np.zeros(0, np.float32)], 0
    stop = time.thread_time() + most_seconds * CPU_A_SECOND
    resampler = av.AudioResampler("flt", "mono", RATE)
    try:
        with av.open(io.BytesIO(content), "r", demuxer, metadata_errors="ignore") as file:
            for packet in file.demux(file.streams.audio[0]):
                frames: Any = packet.decode()
                for piece in (each for frame in frames for each in resampler.resample(frame)):
                    pieces.append(piece.to_ndarray()[0])
                    # A recorder that is stopped at the limit runs a moment over it.
                    if (length := length + piece.samples) > (most_seconds + 1) * RATE:
                        raise Unfit("long")
                if time.thread_time() > stop:
                    raise Unfit("unreadable")
            pieces += [piece.to_ndarray()[0] for piece in resampler.resample(None)]
    except (av.FFmpegError, IndexError, ValueError, OSError):
        raise Unfit("unreadable") from None
    return np.nan_to_num(np.concatenate(pieces)).clip(-1, 1)


def _suffix(content: bytes) -> str:
    start = 0
    if content[:3] == b"ID3":  # Tags come first. Their length is written seven bits to a byte.
        start = 10 + sum(byte << 7 * (3 - place) for place, byte in enumerate(content[6:10]))
    for suffix, (signature, _) in FORMATS.items():
        if re.match(signature, content[start : start + 16], re.DOTALL):
            return suffix
    if start:
        return "mp3"
    raise Unfit("unreadable")


def require_speech(samples: "Samples") -> None:
    import numpy as np

    if len(samples) < SHORTEST * RATE:
        raise Unfit("short")
    size = round(WINDOW * RATE)
    windows = samples[: len(samples) // size * size].reshape(-1, size)
    levels = np.sort(10 * np.log10(windows.var(axis=1) + 1e-12))
    level, floor = levels[-LOUD_WINDOWS], levels[len(levels) // 10]
    if level < (STEADY_SILENT if level - floor < STEADY_RANGE else SILENT):
        raise Unfit("silent")
    if (levels > level - SPEECH_RANGE).sum() * WINDOW < SHORTEST_SPEECH:
        raise Unfit("short")


def mp3(samples: "Samples") -> bytes:
    """To listen to: light, playable on any phone, and as loud as it can be."""
    return _encode(samples * (0.9 / max(float(abs(samples).max()), 0.01)), "mp3", "libmp3lame")


def flac(samples: "Samples") -> bytes:
    return _encode(samples, "flac", "flac")


def _encode(samples: "Samples", format: str, codec: str) -> bytes:
    import av

    buffer = io.BytesIO()
    # Without bitexact, FFmpeg writes its own version as a tag.
    with av.open(buffer, "w", format, {"fflags": "+bitexact"}) as file:
        stream: Any = file.add_stream(codec, RATE, layout="mono")
        if format == "mp3":
            stream.bit_rate = 32_000
        frame = av.AudioFrame.from_ndarray((samples * 32767).astype("int16")[None], "s16", "mono")
        frame.rate, frame.pts = RATE, 0
        file.mux(stream.encode(frame) + stream.encode(None))
    return buffer.getvalue()
