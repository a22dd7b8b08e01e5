"""Colours as the photographer saw them, in the sRGB that workers' copies are shown in."""

import io
from contextlib import suppress
from functools import cache

import numpy as np
from PIL import Image, ImageCms, ImageFilter

# Transfer curves and primaries are numbered as in ITU-T H.273.
HDR_WHITE = {16: 0.58, 18: 0.75}  # the signal of a white page, in PQ and in HLG
WIDE = (9, 11, 12)  # BT.2020 and two kinds of P3
SRGB = 13
STEPS = 33


def flatten(image: Image.Image, profile: bytes | None = None) -> Image.Image:
    """In RGB, on white, with its ICC profile applied."""
    if image.mode[0] in "IF":  # deep greys, which converting would clip instead of scaling
        levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(0)
        top = 65_535 if image.mode.startswith("I;16") else max(1, levels.max())
        image = Image.fromarray((levels * (255 / top)).round().astype(np.uint8))
    if image.has_transparency_data:
        layer, image = image.convert("RGBA"), Image.new("RGB", image.size, "white")
        image.paste(layer, mask=layer)
    if profile:
        with suppress(OSError, ImageCms.PyCMSError):  # browsers also pass over a broken profile
            own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            mode = {"CMYK": "CMYK", "GRAY": "L"}.get(own.profile.xcolor_space, "RGB")
            to_srgb = ImageCms.buildTransform(own, ImageCms.createProfile("sRGB"), mode, "RGB")
            image = to_srgb.apply(image.convert(mode))
    return image if image.mode == "RGB" else image.convert("RGB")


def from_video(image: Image.Image, transfer: int, primaries: int) -> Image.Image:
    """For an RGB image that is tagged as video is, and may be HDR or have a wide gamut."""
    if transfer not in HDR_WHITE and primaries not in WIDE:
        return image
    table = _table(transfer if transfer in HDR_WHITE else SRGB, primaries)
    return image.filter(table) if table else image


@cache
def _table(transfer: int, primaries: int) -> ImageFilter.Color3DLUT | None:
    """FFmpeg takes a second to set a conversion up, so it converts a grid of colours once."""
    import av

    if av.library_versions["libswscale"] < (9,):  # the wheels for older macOS
        return None
    steps = np.linspace(0, 1, STEPS)
    if white := HDR_WHITE.get(transfer):
        # FFmpeg's own tone mapping darkens everything. This dims only what is nearly white.
        steps = np.interp(steps, [0, 0.9 * white, white, 1], [0, 0.9 * white, 0.96 * white, white])
    blue, green, red = np.meshgrid(steps, steps, steps, indexing="ij")
    grid = (np.stack([red, green, blue], -1) * 65_535).astype("<u2").reshape(STEPS, -1, 3)
    frame = av.VideoFrame.from_ndarray(grid, format="rgb48le")
    source = f"in_transfer={transfer}:in_primaries={primaries if primaries in WIDE else 1}"
    target = f"out_transfer={SRGB}:out_primaries=bt709:intent=relative_colorimetric"
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add("buffer", f"video_size={frame.width}x{frame.height}:pix_fmt=rgb48le:time_base=1"),
        graph.add("scale", f"{source}:{target}"),
        graph.add("buffersink"),
    ).configure()
    graph.vpush(frame)
    colours = graph.vpull().to_ndarray(format="rgb48le") / 65_535
    return ImageFilter.Color3DLUT(STEPS, colours.ravel().tolist())
