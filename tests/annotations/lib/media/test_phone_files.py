"""Workers must see what the photographer saw."""

import io
import struct

import av
import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from tests.media import frames, saved

RED, BLUE = (190, 50, 50), (50, 80, 190)


def corner():
    """Red at the top left."""
    image = Image.new("RGB", (64, 32), BLUE)
    image.paste(RED, (0, 0, 32, 16))
    return image


def clip(pictures, container, codec="libx264", pix_fmt="yuv420p", **tags):
    data = io.BytesIO()
    with av.open(data, "w", format=container) as out:
        stream = out.add_stream(codec, rate=10)
        stream.width, stream.height, stream.pix_fmt = *pictures[0].size, pix_fmt
        for name, value in tags.items():
            setattr(stream.codec_context, name, value)
        for picture in pictures:
            frame = av.VideoFrame.from_ndarray(np.asarray(picture.convert("RGBA")), format="rgba")
            out.mux(stream.encode(frame))
        out.mux(stream.encode())
    return data.getvalue()


@pytest.mark.parametrize(
    ("container", "format"), [("mov", "mp4"), ("avi", "avi"), ("matroska", "mkv")]
)
def test_clips_are_told_by_content(read, container, format):
    media = read(clip(frames(8), container))
    assert (media.format, [delay for _, delay in media.frames()]) == (format, [100] * 8)


def test_a_heic_photo_is_turned_upright_once(read):
    exif = Image.Exif()
    exif[0x0112] = 6
    data = io.BytesIO()
    corner().save(data, "HEIF", exif=exif.tobytes())
    media = read(data.getvalue())
    assert (media.suffix, media.width, media.height) == (".heic", 32, 64)
    assert media.frame(0).getpixel((24, 16)) == pytest.approx(RED, abs=12)


@pytest.mark.parametrize(
    ("matrix", "red_at"),
    [
        ((-1, 0, 0, 1), (48, 8)),
        ((1, 0, 0, -1), (16, 24)),
        ((0, 1, -1, 0), (24, 16)),
        ((0, 1, 1, 0), (8, 16)),
        ((0, -1, -1, 0), (24, 48)),
    ],
)
def test_a_clip_is_turned_and_mirrored_as_its_track_says(read, matrix, red_at):
    content = bytearray(clip([corner()] * 2, "mp4"))
    a, b, c, d = (n << 16 for n in matrix)
    struct.pack_into(">5i", content, content.index(b"tkhd") + 44, a, b, 0, c, d)
    assert read(content).frame(1).getpixel(red_at) == pytest.approx(RED, abs=12)


@pytest.mark.parametrize(
    "how", [("webm", "libvpx-vp9", "yuva420p"), ("mov", "png", "rgba")], ids=lambda how: how[0]
)
def test_a_transparent_clip_is_shown_on_white(read, how):
    sticker = Image.new("RGBA", (64, 32))
    sticker.paste((*RED, 255), (0, 0, 32, 32))
    shown = read(clip([sticker] * 2, *how)).frame(1)
    assert shown.getpixel((8, 8)) == pytest.approx(RED, abs=12)
    assert shown.getpixel((56, 8)) == pytest.approx((255, 255, 255), abs=4)


def test_hdr_keeps_its_colours_and_its_highlights(read):
    # BT.2087's primaries, then BT.2100's PQ curve, with white at 203 nits.
    wide = np.array([[0.627, 0.329, 0.043], [0.069, 0.92, 0.011], [0.016, 0.088, 0.896]])
    picture = Image.new("RGB", (64, 32))
    for left, light in [(0, wide @ (np.array(RED) / 255) ** 2.2), (32, [1] * 3), (48, [5] * 3)]:
        y = (np.array(light) * 0.0203) ** 0.1593
        signal = ((0.8359 + 18.8516 * y) / (1 + 18.6875 * y)) ** 78.84
        picture.paste(tuple(map(round, signal * 255)), (left, 0, 64, 32))
    shown = read(clip([picture] * 2, "mp4", color_trc=16, color_primaries=9)).frame(0)
    assert shown.getpixel((8, 8)) == pytest.approx(RED, abs=15)
    assert 220 < shown.getpixel((40, 8))[1] < shown.getpixel((56, 8))[1]


def test_wide_colour_that_is_tagged_as_in_video_is_converted(read):
    in_p3, chunks = [Image.new("RGB", (16, 16), (184, 56, 49))], PngImagePlugin.PngInfo()
    chunks.add(b"cICP", bytes([12, 13, 0, 1]))
    avif = bytearray(saved(in_p3, "AVIF"))
    struct.pack_into(">HH", avif, avif.index(b"nclx") + 4, 12, 13)
    for content in (saved(in_p3, "PNG", pnginfo=chunks), avif):
        assert read(content).frame(0).getpixel((8, 8)) == pytest.approx((200, 40, 40), abs=5)


def test_a_mov_may_start_with_padding(read):
    assert read(clip(frames(2), "mov").replace(b"ftyp", b"free", 1)).frame_count == 2


def test_a_colour_profile_is_applied_and_a_broken_one_is_not(read):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    for profile, colour in [(swapped, RED[::-1]), (b"broken", RED)]:
        media = read(saved([corner()], "PNG", icc_profile=profile))
        assert media.frame(0).getpixel((0, 0)) == pytest.approx(colour, abs=2)


@pytest.mark.parametrize(("kind", "level"), [(">u2", 0x8080), ("<f4", 0.502)])
def test_deep_greys_keep_their_shade(read, kind, level):
    media = read(saved([Image.fromarray(np.full((4, 4), level, kind))], "TIFF"))
    assert media.frame(0).getpixel((0, 0)) == (128, 128, 128)
