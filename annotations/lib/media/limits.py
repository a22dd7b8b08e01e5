"""What is accepted as a pivot, and the ways a file or link can fail."""

from annotations.lib.advice import operation, run
from annotations.lib.errors import Refused

MAX_BYTES = 100_000_000
MAX_PIXELS = 64_000_000
MAX_FRAMES = 3_000
# Bounds the decoding time of one file: half a minute of full HD at 30 frames a second.
MAX_TOTAL_PIXELS = 2_000_000_000
FILMED = 4  # times as many for a video, since phones film in 4K
MAX_DOWNLOAD_SECONDS = 300


class Unusable(Refused):
    """The file or link itself is at fault, so trying again will not help."""


class Unavailable(Refused):
    """The fault may be this machine's or may pass, so it says little about the pivot."""

    def advice(self) -> str:
        return ""


class Unreachable(Unavailable):
    def advice(self) -> str:
        again = operation("import_pivots", media=None)
        return f"Check this machine's connection, or bring the files with {again}."


class Private(Unavailable):
    def advice(self) -> str:
        return "To download from your own network, set CROWD_ALLOW_PRIVATE_DOWNLOADS=1."


class Missing(Unavailable):
    def advice(self) -> str:
        return f"{run('import_pivots', media=None)} again, with the files where they are now."


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise Unusable(f"larger than the limit of {MAX_BYTES / 1e6:g} MB")


def check_size(width: int, height: int, frames: int = 1, *, video: bool = False) -> None:
    if not width or not height or not frames:
        raise Unusable("holds no picture")
    if width * height > MAX_PIXELS:
        raise Unusable(f"{width}×{height} is over the limit of {MAX_PIXELS:,} pixels")
    if frames > MAX_FRAMES:
        raise Unusable(f"over the limit of {MAX_FRAMES:,} frames")
    most = MAX_TOTAL_PIXELS * (FILMED if video else 1)
    if width * height * frames > most:
        raise Unusable(
            f"{frames:,} frames of {width}×{height} are over the limit of {most:,} pixels in all"
        )
