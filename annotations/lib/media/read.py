"""Any pivot's file, judged by its content and never by its name."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from annotations.lib.media import gifs, limits, pictures, signatures
from annotations.lib.media.limits import Unusable
from annotations.lib.media.signatures import CLIPS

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
        return {"jpeg": ".jpg", "heif": ".heic"}.get(self.format, f".{self.format}")

    def index(self, position: str) -> int:
        return {"first": 0, "middle": self.frame_count // 2}[position]

    def frames(self) -> Iterator[tuple[Image.Image, int]]:
        """Full-size RGB frames on white, upright, each with its time in milliseconds."""
        with _decoding():
            if self.format in CLIPS:
                yield from self._from(0)
                return
            shown = gifs.Gif(self.path).frames() if self.format == "gif" else self._from(0)
            for image, delay in shown:
                # Browsers play delays of 10 ms or less at 100 ms, and old GIFs rely on it.
                yield image, delay if delay > 10 else 100

    def frame(self, index: int) -> Image.Image:
        with _decoding():
            if self.format == "gif":
                return gifs.Gif(self.path).frame(index)
            for image, _ in self._from(index):
                return image
        raise Unusable(DAMAGED)

    def _from(self, start: int) -> Iterator[tuple[Image.Image, int]]:
        if self.format in CLIPS:
            from annotations.lib.media import clips

            return clips.frames(self.path, self.format, start)
        return pictures.frames(self.path, start)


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
        if head.startswith((b"GIF87a", b"GIF89a")):
            gif = gifs.Gif(path)
            return Media(path, "gif", gif.width, gif.height, len(gif.layers))
        if kind := signatures.clip_format(head):
            from annotations.lib.media import clips

            return Media(path, *clips.measure(path, kind))
        return Media(path, *pictures.measure(path))


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise Unusable(
            "not a readable GIF, MP4, MOV, WebM, MKV, AVI, WebP, PNG, JPEG, HEIC, AVIF, BMP or "
            "TIFF file"
        ) from error
    except Image.DecompressionBombError as error:
        raise Unusable(f"over the limit of {limits.MAX_PIXELS:,} pixels") from error
    except (OSError, EOFError, ValueError, LookupError, SyntaxError, struct.error) as error:
        raise Unusable(DAMAGED) from error
