"""Word-sized pieces of text, also in scripts that are written without spaces."""

import regex

from annotations.lib.text import tokens

UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]",
)
PIECE = regex.compile(r"\p{Han}|(?:(?!\p{Han})\X){1,2}")


def segments(text: str) -> list[str]:
    """Return the tokens, with unspaced ones cut into single Han characters or pairs of letters."""
    if not UNSPACED.search(text):
        return tokens(text)
    return [
        piece
        for token in tokens(text)
        for piece in (PIECE.findall(token, overlapped=True) if UNSPACED.search(token) else [token])
    ]
