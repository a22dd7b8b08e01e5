"""Any pivot's file, judged by its content and never by its name."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from annotations.lib.media import limits, pictures
from annotations.lib.media.limits import Unusable

CLIPS = ("mp4", "webm")
DAMAGED = "the file is damaged or cut short"


@dataclass(frozen=True)
class Media:
    path: Path
    format: str
    width: int
    height: int
    frame_count: int

    @property
    def moving(self) -> bool:
        return self.frame_count > 1

    @property
    def suffix(self) -> str:
        return ".jpg" if self.format == "jpeg" else f".{self.format}"

    def index(self, position: str) -> int:
        return {"first": 0, "middle": self.frame_count // 2}[position]

    def frames(self, start: int = 0) -> Iterator[tuple[Image.Image, int]]:
        """Full-size RGB frames on white, upright, each with its time in milliseconds."""
        with _decoding():
            if self.format in CLIPS:
                from annotations.lib.media import clips

                yield from clips.frames(self.path, self.format, start)
            else:
                yield from pictures.frames(self.path, start)

    def frame(self, index: int) -> Image.Image:
        for image, _ in self.frames(index):
            return image
        raise Unusable(DAMAGED)


def inspect(path: Path) -> Media:
    """Raises Unusable for what is not a whole picture or clip within the limits."""
    limits.check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        head = file.read(512)
    if not head:
        raise Unusable("the file is empty")
    if head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        raise Unusable("a web page or other markup, not a picture")
    with _decoding():
        if kind := _clip_format(head):
            from annotations.lib.media import clips

            return Media(path, *clips.measure(path, kind))
        return Media(path, *pictures.measure(path))


def _clip_format(head: bytes) -> str | None:
    if head.startswith(b"\x1a\x45\xdf\xa3"):
        return "webm"
    # AVIF and HEIC pictures share MP4's container.
    if head[4:8] == b"ftyp" and head[8:11] not in (b"avi", b"hei", b"mif"):
        return "mp4"
    return None


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise Unusable(
            "not a readable GIF, MP4, WebM, WebP, PNG, JPEG, AVIF, BMP or TIFF file"
        ) from error
    except Image.DecompressionBombError as error:
        raise Unusable(f"over the limit of {limits.MAX_PIXELS:,} pixels") from error
    except (OSError, EOFError, ValueError, LookupError, SyntaxError, struct.error) as error:
        raise Unusable(DAMAGED) from error
