"""Clips, read with PyAV: imageio's frames come without their times or rotation."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import av
from PIL import Image

from annotations.lib.media import colours, limits

# Naming the demuxer keeps FFmpeg from following a playlist that poses as a clip.
DEMUXERS = {"mp4": "mov", "webm": "matroska", "mkv": "matroska", "avi": "avi"}
# FFmpeg's own decoders for these leave out the transparency.
WITH_ALPHA = {"vp8": "libvpx", "vp9": "libvpx-vp9"}


def measure(path: Path, kind: str) -> tuple[str, int, int, int]:
    """Format, width, height and frame count."""
    with _opened(path, kind) as clip:
        if not clip.streams.video or not clip.streams.video[0].codec_context:
            raise limits.Unusable("holds no picture")
        stream = clip.streams.video[0]
        count, end = 0, 0.0
        for packet in clip.demux():
            if packet.is_corrupt:
                raise EOFError
            at = packet.dts if packet.pts is None else packet.pts
            if at is not None and packet.time_base:
                end = max(end, float((at + (packet.duration or 0)) * packet.time_base))
            if packet.size and packet.stream is stream and not packet.is_discard:
                count += 1
                limits.check_size(stream.width, stream.height, count, video=True)
        # A file cut short still states its whole length.
        if not count or end < 0.8 * (clip.duration or 0) / av.time_base - 0.2:
            raise EOFError
    first, _ = next(frames(path, kind, 0))
    return kind, first.width, first.height, count


def frames(path: Path, kind: str, start: int) -> Iterator[tuple[Image.Image, int]]:
    """Each frame from `start` on, with the milliseconds it is shown for."""
    with _opened(path, kind) as clip:
        stream = clip.streams.video[0]
        usual = 1 / float(stream.guessed_rate or 25)
        # A frame tells its own length only from PyAV 15, which has no wheel for macOS 12.
        lengths: dict[int | None, int | None] = {}
        codec = stream.codec_context
        decoder: Any = codec
        if "alpha_mode" in map(str.lower, stream.metadata) and codec.name in WITH_ALPHA:
            decoder = av.CodecContext.create(WITH_ALPHA[codec.name], "r")

        def decode() -> Iterator[av.VideoFrame]:
            for packet in clip.demux(stream):
                lengths[packet.pts] = packet.duration
                yield from decoder.decode(packet)

        decoded = islice(decode(), start, limits.MAX_FRAMES)
        frame = next(decoded, None)
        mirrored = frame is not None and _is_mirrored(frame)
        while frame is not None:
            following = next(decoded, None)
            timed = kind != "avi" and frame.pts is not None  # an AVI has a rate, but no times
            if timed and following is not None and following.pts is not None:
                seconds = following.time - frame.time
            else:
                seconds = float((lengths.get(frame.pts) or 0) * (frame.time_base or 0)) or usual
            width = round(stream.width * (stream.sample_aspect_ratio or 1))
            limits.check_size(width, stream.height)
            image = _image(frame, width, stream.height)
            image = colours.from_video(image, codec.color_trc, codec.color_primaries)
            if mirrored:  # FFmpeg reports a mirror as a half turn, which this completes
                image = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
            yield image.rotate(frame.rotation, expand=True), max(1, round(seconds * 1000))
            frame = following


def _image(frame: av.VideoFrame, width: int, height: int) -> Image.Image:
    if not any(part.is_alpha for part in frame.format.components):
        return frame.to_image(width=width, height=height)
    pixels = frame.to_ndarray(format="rgba", width=width, height=height)
    return colours.flatten(Image.fromarray(pixels))


def _is_mirrored(frame: av.VideoFrame) -> bool:
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return False
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    return a * d < b * c


@contextmanager
def _opened(path: Path, kind: str) -> Iterator[av.container.InputContainer]:
    try:
        with av.open(str(path), format=DEMUXERS[kind], metadata_errors="ignore") as clip:
            yield clip
    except av.FFmpegError as error:
        raise ValueError(error) from error
