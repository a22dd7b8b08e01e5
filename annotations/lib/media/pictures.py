"""Stills, and animated pictures other than GIFs, as a browser shows them.

Pillow checks the format and the limits, and decodes stills. imageio decodes animations.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import pillow_heif
from PIL import ExifTags, Image, ImageOps

from annotations.lib.media import colours, limits

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "HEIF", "BMP", "TIFF")
# The further frames of a camera's JPEG or of a TIFF are pages, not motion.
ANIMATED = ("PNG", "WEBP", "AVIF")
COLOUR_TAGS = {"PNG": rb"\0\0\0\x04cICP(.)(.)", "AVIF": rb"colrnclx\0(.)\0(.)"}


def measure(path: Path) -> tuple[str, int, int, int]:
    """Format, width, height and frame count."""
    with Image.open(path, formats=FORMATS) as image:
        kind = "JPEG" if image.format == "MPO" else str(image.format)
        limits.check_size(*image.size)
        count = getattr(image, "n_frames", 1) if kind in ANIMATED else 1
        limits.check_size(*image.size, count)
        if count > 1:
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
        tags = _colour_tags(path, image)
        profile = None if tags else image.info.get("icc_profile")

        def shown(frame: Image.Image) -> Image.Image:
            flat = colours.flatten(frame, profile)
            return colours.from_video(flat, *tags) if tags else flat

        if image.format in ANIMATED and getattr(image, "is_animated", False):
            import imageio.v3 as iio

            mode = "RGBA" if image.has_transparency_data else None
            # An open file, because imageio reads some names as addresses or as parts of a zip.
            with path.open("rb") as file, iio.imopen(file, "r", plugin="pillow") as animation:
                for index in range(start, getattr(image, "n_frames", 1)):
                    pixels = animation.read(index=index, mode=mode)  # type: ignore[call-arg]
                    delay = round(animation.metadata(index).get("duration", 0))
                    yield shown(Image.fromarray(pixels)), delay
        else:
            yield shown(ImageOps.exif_transpose(image)), 0


def _colour_tags(path: Path, image: Image.Image) -> tuple[int, int] | None:
    """Transfer curve and primaries, if they are given as for video. Pillow leaves them out."""
    if image.format != "PNG" and image.info.get("icc_profile"):  # in a PNG, the tags come first
        return None
    if tags := image.info.get("nclx_profile"):
        return tags["transfer_characteristics"], tags["color_primaries"]
    if image.format not in COLOUR_TAGS:
        return None
    with path.open("rb") as file:
        found = re.search(COLOUR_TAGS[image.format], file.read(2**16), re.DOTALL)
    return (ord(found[2]), ord(found[1])) if found else None
