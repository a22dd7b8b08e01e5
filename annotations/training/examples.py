"""A captioner's training data, from files."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.reading import Column, Options, one_of, read_captions, read_pairs, read_table
from annotations.lib.reading.captions import LANGUAGE, PIVOT, TEXT
from annotations.lib.reading.columns import in_language
from annotations.lib.reading.source import read_lines
from annotations.lib.text import clean
from annotations.training.recipes import Captioning

# With the names in Karpathy's splits of COCO and Flickr30K.
SPLITS = {name: name for name in ("train", "dev", "test")}
SPLITS |= {"restval": "train", "val": "dev", "valid": "dev", "validation": "dev"}
SPLIT = Column("split", required=False, needs_heading=True, parse=one_of(SPLITS))
TABLES = {".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".parquet", ".tmx"}
DEV_SHARE = 0.05
MOST_DEV = 1_000


class Example(NamedTuple):
    pivot: str  # empty where there is only text
    gold: str  # in the pivot language
    language: str
    caption: str
    split: str = "train"


def paired_languages(recipe: Captioning) -> list[str]:
    """The languages whose captions have to come with the data."""
    if recipe.translator:
        return []
    return [tag for tag in recipe.trained_languages if tag != recipe.pivot_language]


def read(
    files: Sequence[Path], recipe: Captioning, options: Options, pivot_list: Path | None = None
) -> list[Example]:
    """From one table, or from line-aligned files: the pivot language, then each of the others."""
    first = recipe.pivot_language
    others = paired_languages(recipe)
    if len(files) not in (1, 1 + len(others)):
        raise Refused(
            f"Give one table, or one line-aligned file for each of: {', '.join([first, *others])}."
        )
    if not others:
        return _gold(files[0], recipe, options, pivot_list)
    if recipe.reads_image and len(files) > 1 and not pivot_list:
        raise Refused(
            f"Name each line's image with {option('pivot_list')}, or use {option('mode', 'mt')} "
            "for text alone."
        )
    keys = read_lines(pivot_list, options.encoding)[0] if pivot_list else []
    extra = [replace(PIVOT, required=recipe.reads_image), SPLIT]
    examples = []
    for number, language in enumerate(others, 1):
        paths = [files[0], files[number]] if len(files) > 1 else files
        pairs = read_pairs(paths, [first, language], options, extra)
        if pivot_list and (len(files) == 1 or len(keys) != pairs.layout.rows):
            raise Refused(f"{pivot_list.name} is not line-aligned with {pairs.layout.name}.")
        examples += [
            Example(
                keys[pair.line - 1].strip() if keys else pair.values["pivot"] or "",
                clean(pair.source, first),
                language,
                clean(pair.target, language),
                pair.values["split"] or "train",
            )
            for pair in pairs
        ]
    return examples


def _gold(file: Path, recipe: Captioning, options: Options, keys: Path | None) -> list[Example]:
    tag = recipe.pivot_language
    # Bare sentences can hold commas and quotes, so only the name tells them from a table.
    if not recipe.reads_image and TABLES.isdisjoint(map(str.lower, file.suffixes)):
        rows = [("", line, "") for line in read_lines(file, options.encoding)[0] if line.strip()]
    elif keys:
        rows = [(c.pivot, c.text, "") for c in read_captions(file, options, pivots=keys)]
    else:
        text = in_language(TEXT, tag)
        pivot = replace(PIVOT, required=recipe.reads_image)
        rows = [
            (row["pivot"] or "", each, row["split"])
            for row in read_table(file, [pivot, text, LANGUAGE, SPLIT], options)
            for each in row["sentence"]
            if each and resolve(row["language"] or tag).tag == tag
        ]
    cleaned = ((pivot, clean(text, tag), split or "train") for pivot, text, split in rows)
    return [Example(pivot, text, tag, text, split) for pivot, text, split in cleaned]


def divide(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Train and dev, without test. With no dev rows, whole pivots are set aside for it."""
    tested = {each.pivot or each.gold for each in examples if each.split == "test"}
    examples = [each for each in examples if (each.pivot or each.gold) not in tested]
    train = [each for each in examples if each.split == "train"]
    dev = [each for each in examples if each.split == "dev"]
    if not dev:
        groups = sorted({each.pivot or each.gold for each in train})
        random.Random(seed).shuffle(groups)
        aside = set(groups[: min(MOST_DEV, max(1, round(DEV_SHARE * len(groups))))])
        dev = [each for each in train if (each.pivot or each.gold) in aside]
    pivots = {each.pivot or each.gold for each in dev}
    train = [each for each in train if (each.pivot or each.gold) not in pivots]
    if not train:
        raise Refused(
            "There is nothing to train on once dev is set aside. Check the languages, or give more "
            f"examples; a {option('translator')} needs only captions in the pivot language."
        )
    return train, dev
