"""The flags that decide which pairs a corpus has."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from annotations.management.base import count
from annotations.models import Collection
from annotations.reports import corpora


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("which pairs")
    group.add_argument("--pair", help="the two languages, such as hi-en")
    group.add_argument("--pivot", choices=corpora.CONDITIONS, help="the condition (default: both)")
    group.add_argument("--split", choices=corpora.SPLITS, help="default: train; in a release, all")
    group.add_argument("--seed", type=count, help="for pairing (default: the collection's)")
    group.add_argument(
        "--include-held", action="store_true", help="also work that is held for review"
    )
    group.add_argument(
        "--pairing",
        choices=corpora.PAIRINGS,
        help="a description at random, as in the paper, or the best-matching one by words learnt "
        "from the collection or by a pretrained model",
    )
    group.add_argument("--keep", type=float, metavar="FRACTION", help="only the best-scoring pairs")
    group.add_argument("--best-only", action="store_true", help="one pair a pivot, its best")


def recipe(collection: Collection, flags: Mapping[str, Any], split: str) -> corpora.Recipe:
    """`split` applies where the flags name none."""
    return corpora.Recipe(
        languages=corpora.language_pair(flags["pair"]),
        pivot=flags["pivot"] or "both",
        split=flags["split"] or split,
        seed=collection.seed if flags["seed"] is None else flags["seed"],
        include_held=flags["include_held"],
        pairing=flags["pairing"] or "random",
        keep=1.0 if flags["keep"] is None else flags["keep"],
        best_only=flags["best_only"],
    )
