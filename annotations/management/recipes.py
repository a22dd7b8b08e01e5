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


def recipe(collection: Collection, flags: Mapping[str, Any], split: str) -> corpora.Recipe:
    """`split` applies where the flags name none."""
    return corpora.Recipe(
        languages=corpora.language_pair(flags["pair"]),
        pivot=flags["pivot"] or "both",
        split=flags["split"] or split,
        seed=collection.seed if flags["seed"] is None else flags["seed"],
        include_held=flags["include_held"],
    )
