"""GIFs, other animated pictures and stills, read with Pillow as a browser shows them."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import ExifTags, GifImagePlugin, Image, ImageOps

from annotations.lib.media import limits

FORMATS = ("GIF", "PNG", "JPEG", "WEBP", "AVIF", "BMP", "TIFF")
# The further frames of a camera's JPEG or of a TIFF are pages, not motion.
ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")
RESTORE_BACKGROUND, RESTORE_PREVIOUS = 2, 3

# Composing palette indices takes 40% less time than composing colours.
GifImagePlugin.LOADING_STRATEGY = GifImagePlugin.LoadingStrategy.RGB_AFTER_DIFFERENT_PALETTE_ONLY


def measure(path: Path) -> tuple[str, int, int, int]:
    """Format, width, height and frame count."""
    with Image.open(path, formats=FORMATS) as image:
        kind = "JPEG" if image.format == "MPO" else str(image.format)
        limits.check_size(*image.size)
        count = getattr(image, "n_frames", 1) if kind in ANIMATED else 1
        limits.check_size(*image.size, count)
        if kind == "GIF":
            width, height = _screen(path)
            # Browsers forgive a missing trailer, so only decoding tells if the file was cut short.
            if not _has_trailer(path):
                next(_gif_frames(path, count - 1))
        elif count > 1:
            width, height = image.size
            if kind == "PNG":
                image.verify()
        else:
            image.load()
            turned = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
            width, height = image.size[::-1] if turned else image.size
    return kind.lower(), width, height, count


def frames(path: Path, start: int) -> Iterator[tuple[Image.Image, int]]:
    """Each frame from `start` on, with the milliseconds it is shown for."""
    with Image.open(path, formats=FORMATS) as image:
        if image.format == "GIF":
            yield from _gif_frames(path, start)
        elif image.format in ANIMATED and getattr(image, "is_animated", False):
            for index in range(start, getattr(image, "n_frames", 1)):
                image.seek(index)
                yield flatten(image), _delay(image)
        else:
            yield flatten(ImageOps.exif_transpose(image)), 0


def flatten(image: Image.Image) -> Image.Image:
    """An RGB copy on white."""
    if image.mode.startswith("I;16"):
        # Converting would clip at 255 instead of scaling.
        image = image.point(lambda value: value / 256)
    if not image.has_transparency_data:
        return image.convert("RGB")
    layer = image.convert("RGBA")
    canvas = Image.new("RGB", image.size, "white")
    canvas.paste(layer, mask=layer)
    return canvas


def _delay(image: Image.Image) -> int:
    # Browsers play delays of 10 ms or less at 100 ms, and old GIFs rely on it.
    delay = round(image.info.get("duration", 0))
    return delay if delay > 10 else 100


def _screen(path: Path) -> tuple[int, int]:
    """Pillow grows a GIF to hold frames that stick out; browsers clip them to this size."""
    with path.open("rb") as file:
        return struct.unpack("<6xHH", file.read(10))


def _has_trailer(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(-2, 2)
        return file.read() == b"\0;"


def _gif_frames(path: Path, start: int, indexed: bool = True) -> Iterator[tuple[Image.Image, int]]:
    screen = (0, 0, *_screen(path))
    gif: Any
    with GifImagePlugin.GifImageFile(path) as gif:
        for index in range(limits.MAX_FRAMES):
            if index:
                # Pillow would carry the last disposal over to a frame that names none.
                gif.disposal_method = 0
                try:
                    gif.seek(index)
                except EOFError:
                    return
            limits.check_size(gif.width, gif.height, index + 1)
            if indexed and not _composes_as_indices(gif, screen):
                yield from _gif_frames(path, max(start, index), indexed=False)
                return
            gif.load()
            if not indexed:
                _compose_on_white(gif)
            if index >= start:
                yield flatten(gif).crop(screen), _delay(gif)


def _composes_as_indices(gif: Any, screen: tuple[int, ...]) -> bool:
    if gif.disposal_method >= RESTORE_BACKGROUND:
        return False
    if gif.tell() == 0:
        shares_palette = gif.mode == "P" and gif._frame_palette is gif.global_palette
        return shares_palette and gif.dispose_extent == screen
    # An index that was see-through in the first frame must not turn into a colour.
    clear = gif.info.get("transparency")
    return gif.size == screen[2:] and clear in (None, gif._frame_transparency)


def _compose_on_white(gif: Any) -> None:
    """Browsers show the page where Pillow would paint the GIF's background colour."""
    left, top, right, bottom = extent = gif.dispose_extent
    first = gif.tell() == 0
    if first:
        canvas = Image.new("RGB", gif.size, "white")
        canvas.paste(flatten(gif).crop(extent), extent)
        gif.im, gif._mode, gif.palette = canvas.im, "RGB", None
        gif.info.pop("transparency", None)
    if gif.disposal_method == RESTORE_BACKGROUND or (
        first and gif.disposal_method == RESTORE_PREVIOUS
    ):
        gif.dispose = Image.new("RGB", (right - left, bottom - top), "white").im
