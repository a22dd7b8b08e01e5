"""Stills, and animated pictures other than GIFs, as a browser shows them.

Pillow checks the format and the limits, and decodes stills. imageio decodes animations.
"""

from collections.abc import Iterator
from pathlib import Path

import pillow_heif
from PIL import ExifTags, Image, ImageOps

from annotations.lib.media import colours, limits

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "HEIF", "BMP", "TIFF")
# The further frames of a camera's JPEG or of a TIFF are pages, not motion.
ANIMATED = ("PNG", "WEBP", "AVIF")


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
        profile = image.info.get("icc_profile")
        if image.format in ANIMATED and getattr(image, "is_animated", False):
            import imageio.v3 as iio

            mode = "RGBA" if image.has_transparency_data else None
            # An open file, because imageio reads some names as addresses or as parts of a zip.
            with path.open("rb") as file, iio.imopen(file, "r", plugin="pillow") as animation:
                for index in range(start, getattr(image, "n_frames", 1)):
                    pixels = animation.read(index=index, mode=mode)  # type: ignore[call-arg]
                    delay = round(animation.metadata(index).get("duration", 0))
                    yield colours.flatten(Image.fromarray(pixels), profile), delay
        else:
            still = colours.flatten(ImageOps.exif_transpose(image), profile)
            if not profile and (tags := image.info.get("nclx_profile")):
                transfer, primaries = tags["transfer_characteristics"], tags["color_primaries"]
                still = colours.from_video(still, transfer, primaries)
            yield still, 0
