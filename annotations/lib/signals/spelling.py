"""Whether text is spelt like a language, judged with no pretrained model."""

import statistics
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import regex

from annotations.lib.text import tokens

# What hitting keys at random makes and no orthography does: a letter or a pair of them over and
# over, or, from Devanagari to Malayalam, a vowel sign with no consonant to sit on.
MALFORMED = regex.compile(
    r"(\p{L}\p{M}*)\1{3}|(\p{L}.)\2{2}"
    r"|(?:^|[\p{InSC=Vowel_Dependent}\p{InSC=Virama}\p{InSC=Bindu}])"
    r"(?=[\u0900-\u0d7f])[\p{InSC=Vowel_Dependent}\p{InSC=Virama}]"
)
MALFORMED_SHARE = 0.3
BITS = 1 << 18
GRAM = 4
FEWEST_SENTENCES = 50
FEWEST_WRITERS = 4
FEWEST_GRAMS = 25


def malformed(texts: Iterable[str]) -> list[str]:
    """Return the impossible words, if there are too many to be typing slips."""
    words = [word for text in texts for word in tokens(text)]
    found = [word for word in words if MALFORMED.search(word)]
    return found if len(found) >= max(2, MALFORMED_SHARE * len(words)) else []


@dataclass(frozen=True)
class Profile:
    """The letter sequences that at least two writers of a language have used."""

    bits: bytes
    usual: float  # the share of a typical writer's sequences that two others have used

    @classmethod
    def learn(cls, sentences: Sequence[tuple[Hashable, str]]) -> "Profile | None":
        """Learn from (writer, text); None while there is too little to judge anyone by."""
        written: dict[Hashable, list[int]] = defaultdict(list)
        for writer, text in sentences:
            written[writer] += _grams(text)
        if len(sentences) < FEWEST_SENTENCES or len(written) < FEWEST_WRITERS:
            return None
        writers = Counter(gram for grams in written.values() for gram in set(grams))
        bits = bytearray(BITS // 8)
        for gram, count in writers.items():
            if count >= 2:
                bits[gram >> 3] |= 1 << (gram & 7)
        shares = [sum(writers[g] > 2 for g in own) / len(own) for own in written.values() if own]
        usual = statistics.median(shares or [0])
        # Below this, as in a script of thousands of characters, being unfamiliar is normal.
        return cls(bytes(bits), usual) if usual >= 0.5 else None

    def familiarity(self, texts: Iterable[str]) -> float | None:
        """Return the share of the texts' sequences that are known; None for too little text."""
        grams = [gram for text in texts for gram in _grams(text)]
        if len(grams) < FEWEST_GRAMS:
            return None
        return sum(self.bits[gram >> 3] >> (gram & 7) & 1 for gram in grams) / len(grams)


def _grams(text: str) -> list[int]:
    return [
        zlib.crc32(padded[start : start + GRAM].encode()) % BITS
        for padded in (f" {word} " for word in tokens(text))
        for start in range(len(padded) - GRAM + 1)
    ]
