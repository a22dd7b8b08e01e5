"""A perceptual hash: how a picture or clip looks, whatever its size and encoding.

It is a tiny thumbnail. The bits of a DCT hash are noise where a picture is plain.
"""

from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from annotations.lib.media.read import Media

SIDE = 12
FADE_IN = 30  # frames among which one that is not blank is looked for
BLANK = 4  # a standard deviation, of 255
# Two encodings differ by less than this at any point, and on average by less than this share of
# their contrast.
MOST, SHARE = 24, 0.15


def of(media: "Media") -> str:
    """The look of the first frame that shows anything; "" if none does."""
    from PIL import Image

    for image, _ in islice(media.frames(), FADE_IN):
        small = image.convert("RGB").resize((SIDE, SIDE), Image.Resampling.BILINEAR)
        look = b64encode(small.tobytes()).decode()
        if _contrast(_pixels(look)) > BLANK:
            return look
    return ""


def _pixels(look: str) -> np.ndarray:
    return np.frombuffer(b64decode(look), np.uint8).reshape(-1, 3).astype(np.int16)


def _contrast(pixels: np.ndarray) -> float:
    return float(np.sqrt(pixels.var(axis=0).mean()))


class Seen:
    """Looks, among which to find those of the same scene."""

    def __init__(self, looks: Iterable[str | None] = ()) -> None:
        # By brightness, so that most are never compared.
        self.bands: dict[int, bytearray] = defaultdict(bytearray)
        for look in looks:
            self.add(look)

    def add(self, look: str | None) -> None:
        if look:
            self.bands[_band(_pixels(look))] += b64decode(look)

    def __contains__(self, look: str | None) -> bool:
        if not look:
            return False
        band = _band(pixels := _pixels(look))
        for near in self.bands.keys() & {band - 1, band, band + 1}:
            others = np.frombuffer(self.bands[near], np.uint8).reshape(-1, *pixels.shape)
            likely = np.abs(others[:, ::37] - pixels[::37]).max(axis=(1, 2)) < MOST
            for gaps in others[likely] - pixels:
                # Video shifts all colours a little, so that much is not counted.
                if np.abs(gaps).max() < MOST and _contrast(gaps) < SHARE * _contrast(pixels):
                    return True
        return False


def _band(pixels: np.ndarray) -> int:
    return int(pixels.mean() // 12)
