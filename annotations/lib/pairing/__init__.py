"""Scores for how well two sentences about one pivot translate each other."""

from collections.abc import Sequence

# A pivot's sentences in one language and in the other. Neither side is empty.
Group = tuple[Sequence[str], Sequence[str]]
