"""MT evaluations: the pairs that go into one, and the results that it leaves."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from django.conf import settings

from annotations.lib.errors import Refused
from annotations.lib.statistics.report import Report
from annotations.models import Collection, Corpus
from annotations.reports.corpora import Pairs, Recipe
from annotations.training import folders
from annotations.training.cells import Pair

NAME = re.compile(r"\w[\w.-]{0,99}", re.ASCII)


def root() -> Path:
    return settings.CROWD_HOME / "training" / "mt"


def path(name: str) -> Path:
    if not NAME.fullmatch(name):
        raise Refused("Name an evaluation with up to 100 of a to z, digits, dots and hyphens.")
    return root() / f"{name}.json"


def names() -> list[str]:
    return sorted(file.stem for file in root().glob("*.json") if NAME.fullmatch(file.stem))


def report(name: str) -> Report:
    from annotations.training import mt_report

    results = folders.load(path(name))
    if results is None:
        raise Refused(f"There is no evaluation named {name}. Run evaluate_mt to make one.")
    return mt_report.report(name, results)


def collected(collection: Collection, languages: tuple[str, str]) -> Iterator[Pair]:
    """What export_corpus gives by default, in every split, and the imported baselines."""
    for row in Pairs(collection, Recipe(languages, split="all", seed=collection.seed)):
        yield Pair(row.first, row.second, row.condition, row.split, row.pivot)
    for corpus in collection.corpora.order_by("name"):
        if not corpus.recipe and {corpus.first_language, corpus.second_language} == {*languages}:
            yield from _stored(corpus, languages)


def frozen(corpus_names: Sequence[str], languages: tuple[str, str]) -> Iterator[Pair]:
    """Where two corpora train the same condition, each one's name tells them apart."""
    corpora = {}
    for name in corpus_names:
        corpus = Corpus.objects.filter(name=name).first()
        if corpus is None or {corpus.first_language, corpus.second_language} != {*languages}:
            raise Refused(f"There is no {'-'.join(languages)} corpus named {name}. Check --corpus.")
        corpora[name] = list(_stored(corpus, languages))
    trained = [
        c for ps in corpora.values() for c in {p.condition for p in ps if p.split == "train"}
    ]
    for name, pairs in corpora.items():
        for pair in pairs:
            shared = pair.split == "train" and trained.count(pair.condition) > 1
            yield pair._replace(condition=f"{name} {pair.condition}") if shared else pair


def _stored(corpus: Corpus, languages: tuple[str, str]) -> Iterator[Pair]:
    sides = ["first__text", "second__text"][:: 1 if corpus.first_language == languages[0] else -1]
    rows = corpus.pairs.values_list(*sides, "condition", "split", "first__pivot__key")
    for first, second, condition, split, pivot in rows.iterator():
        yield Pair(first, second, condition or corpus.name, split, pivot or "")
