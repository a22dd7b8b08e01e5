"""Find words that sound alike across scripts, such as "tennis" and "टेनिस".

What only one pivot shows cannot be learnt from the collection, but often has a borrowed name.
"""

import numpy as np
import regex
from anyascii import anyascii

from annotations.lib.pairing.layout import Layout

# Borrowing changes vowels, voicing and aspiration most, so those are ignored.
MERGED = str.maketrans("bcdfgjmqvxz", "pktpksnkwss")
IGNORED = regex.compile(r"[^a-z0-9]|[aeiouhwy]")
DOUBLED = regex.compile(r"(.)\1+")


def sound(word: str) -> str:
    """Return the first three consonants, or nothing if too few to tell words apart."""
    consonants = DOUBLED.sub(r"\1", IGNORED.sub("", anyascii(word).lower().translate(MERGED)))
    return consonants[:3] if len(consonants) > 1 else ""


def echoed(layout: Layout) -> list[np.ndarray]:
    """For each side's slots, whether a word of the other sentence has the same sound."""
    numbers = {"": 0}
    left, right = (
        np.array([numbers.setdefault(sound(word), len(numbers)) for word in side.vocabulary])[
            side.word_of_use[side.use_of_slot]
        ][slots]
        for side, slots in zip(layout.sides, layout.slots_of_link, strict=True)
    )
    alike = (left == right) & (left > 0)
    return [np.bincount(slots, alike) > 0 for slots in layout.slots_of_link]
