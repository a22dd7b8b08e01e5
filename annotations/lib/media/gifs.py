"""A GIF's frames as a browser shows them, on white.

Pillow decompresses the layers, but they are stacked here: it paints the background colour where
browsers show the page, and it must decode every earlier frame in full to reach one.
"""

import re
import struct
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from annotations.lib.media import limits

CLEAR_AFTER, UNDO_AFTER = 2, 3  # disposal methods
WHITE = 0xFFFFFF
GREYS = bytes(level for level in range(256) for _ in "RGB")
NEXT_BLOCK = re.compile(rb"[!,;]")
# Chunks that each begin with their length. An empty one ends the run.
CHUNKS = re.compile(
    b"(?s:%b)*+\0" % b"|".join(rb"\x%02x.{%d}" % (size, size) for size in range(255, 0, -1))
)
Area = tuple[slice, slice]


class Layer(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    interlaced: bool
    palette: bytes
    data: memoryview
    clear: int  # the index that is see-through, or -1
    disposal: int
    delay: int  # milliseconds

    @property
    def area(self) -> Area:
        return np.s_[self.top : self.top + self.height, self.left : self.left + self.width]

    def decode(self, rows: int, columns: int) -> np.ndarray:
        """The indices of its top left part. The rows below are not decompressed."""
        size = self.width, self.height if self.interlaced else rows
        image = Image.frombytes("L", size, self.data[1:], "gif", self.data[0], self.interlaced)
        return np.asarray(image)[:rows, :columns]


class Gif:
    def __init__(self, path: Path) -> None:
        content = path.read_bytes()
        self.width, self.height, flags = struct.unpack_from("<HHB", content, 6)
        limits.check_size(self.width, self.height)
        self.layers: list[Layer] = []
        width, height = self.width, self.height
        for layer in _layers(content, *_palette(content, 13, flags)):
            self.layers.append(layer)
            width, height = max(width, layer.width), max(height, layer.height)
            limits.check_size(width, height, len(self.layers))
        limits.check_size(width, height, len(self.layers))

    def frames(self) -> Iterator[tuple[Image.Image, int]]:
        canvas = np.full((self.height, self.width), WHITE, "<u4")
        for layer in self.layers:
            area = canvas[layer.area]
            before = area.copy() if layer.disposal == UNDO_AFTER else WHITE
            if area.size:
                indices = layer.decode(*area.shape)
                # Arithmetic, here and below, is several times quicker than assigning by a mask.
                area ^= (area ^ _colours(layer.palette).take(indices)) * (indices != layer.clear)
            yield _image(canvas), layer.delay
            if layer.disposal in (CLEAR_AFTER, UNDO_AFTER):
                area[:] = before

    def frame(self, index: int) -> Image.Image:
        """Work from the top layer down, and only where something still shows through."""
        gaps = np.ones((self.height, self.width), bool)
        chosen = np.zeros(gaps.shape, np.uint8)
        origins = np.zeros(gaps.shape, np.uint16)  # each pixel's palette, by its number
        palettes = {b"\xff\xff\xff": 0}
        for depth, layer in enumerate(reversed(self.layers[: index + 1])):
            area, disposal = layer.area, layer.disposal if depth else 0
            rows = np.flatnonzero(gaps[area].any(axis=1))
            if disposal == CLEAR_AFTER:
                gaps[area] = False
            elif disposal != UNDO_AFTER and rows.size:
                area = np.s_[layer.top : layer.top + rows[-1] + 1], area[1]
                indices = layer.decode(*gaps[area].shape)
                seen = gaps[area] & (indices != layer.clear)
                chosen[area] += indices * seen
                origins[area] += np.uint16(palettes.setdefault(layer.palette, len(palettes))) * seen
                gaps[area] ^= seen
        colours = np.concatenate([_colours(palette) for palette in palettes])
        return _image(colours.take(origins.astype(np.intp) << 8 | chosen))


@lru_cache(maxsize=16)
def _colours(palette: bytes) -> np.ndarray:
    colours = np.zeros((256, 4), np.uint8)
    colours[: len(palette) // 3, :3] = np.frombuffer(palette, np.uint8).reshape(-1, 3)
    return colours.view("<u4").ravel()


def _image(canvas: np.ndarray) -> Image.Image:
    return Image.frombytes("RGB", canvas.shape[::-1], canvas.data, "raw", "RGBX")


def _palette(content: bytes, at: int, flags: int) -> tuple[bytes, int]:
    """The colour table that the flags announce, if any, and where it ends."""
    end = at + (6 << (flags & 7) if flags & 0x80 else 0)
    return content[at:end], end


def _layers(content: bytes, shared: bytes, at: int) -> Iterator[Layer]:
    control = bytes(4)
    # Like browsers, pass over stray bytes and forgive a missing trailer.
    while (block := NEXT_BLOCK.search(content, at)) and block[0] != b";":
        at = block.end()
        if block[0] == b"!":
            if content[at : at + 2] == b"\xf9\x04":
                control = content[at + 2 : at + 6]
            at = _end_of_chunks(content, at + 1)
            continue
        left, top, width, height, flags = struct.unpack_from("<4HB", content, at)
        own, start = _palette(content, at + 9, flags)
        at = _end_of_chunks(content, start + 1)
        how, delay, clear = struct.unpack("<BHB", control)
        yield Layer(
            *(left, top, width, height),
            interlaced=bool(flags & 0x40),
            palette=own or shared or GREYS,
            data=memoryview(content)[start:at],
            clear=clear if how & 1 else -1,
            disposal=min(how >> 2 & 7, UNDO_AFTER),
            delay=delay * 10,
        )
        control = bytes(4)


def _end_of_chunks(content: bytes, at: int) -> int:
    if chunks := CHUNKS.match(content, at):
        return chunks.end()
    raise EOFError
