"""Scores for how well two sentences about one pivot translate each other."""

from collections.abc import Sequence

# A pivot's collected sentences, then the descriptions to choose from. Neither side is empty.
Group = tuple[Sequence[str], Sequence[str]]
