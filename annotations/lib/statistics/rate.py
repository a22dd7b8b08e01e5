"""Ratings from 1 to 5: the GIF paper's Tables 2 and 3."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from annotations.lib.judgements import RATING, SCORES, Judgement
from annotations.lib.statistics import differences, phrases
from annotations.lib.statistics.agreement import alpha
from annotations.lib.statistics.report import (
    SEED,
    Chart,
    Estimate,
    Intervals,
    Report,
    Shares,
    Table,
    signature,
)
from annotations.lib.statistics.resampling import mean
from annotations.lib.statistics.shares import share
from annotations.lib.statistics.tally import tally

# The paper calls 3 and above an acceptable translation (4.1).
ACCEPTABLE = 3


def report(name: str, kind: str, judgements: Iterable[Judgement], *, seed: int = SEED) -> Report:
    counted = tally(RATING, judgements)
    counts = counted.counts["score"]
    ratings = counts.sum(axis=1)
    scores = counted.items.measure(counts @ np.array(list(SCORES)), ratings)
    shares = {
        str(score): counted.items.measure(100 * counts[:, column:].sum(axis=1), ratings)
        for column, score in enumerate(SCORES)
    }
    conditions: dict[str, dict[str, Any]] = {
        condition: {
            "n": int(ratings[members].sum()),
            "items": int(members.sum()),
            "mean": mean(scores[condition], seed),
            "at_least": {score: share(each[condition], 2) for score, each in shares.items()}
            | {"1": Estimate(100.0, 100.0, 100.0)},
            "counts": dict(zip(shares, counts[members].sum(axis=0).tolist(), strict=True)),
            "alpha": alpha(counts[members], level="ordinal", seed=seed),
        }
        for condition, members in counted.items.conditions.items()
    }
    agreement = alpha(counts, level="ordinal", seed=seed)
    result = Report(
        name,
        kind,
        {"conditions": conditions, "alpha": agreement, **counted.size},
        signature(
            seed,
            kind=kind,
            unit="rating",
            alpha="ordinal",
            test="permutation+holm",
            shares="wilson",
        ),
        tables=_tables(conditions),
        charts=_charts(conditions),
        notes=[
            phrases.size(**counted.size),
            "Means and shares count single ratings, not the means of sentence pairs, so there are "
            "no ties to break and no item is left out. Items with only one rating "
            f"({(ratings == 1).sum():,} here) play no part in alpha.",
            phrases.intervals(min(each["items"] for each in conditions.values()), shares=True),
        ],
    )
    best = max(conditions, key=lambda condition: conditions[condition]["mean"].value)
    lead = f"{best} has the highest mean rating:" if len(conditions) > 1 else "The mean rating is"
    result.findings.append(f"{lead} {conditions[best]['mean']} out of 5.")
    differences.add(result, "mean rating", differences.between(scores, seed))
    gaps = {
        score: differences.between(shares[score], seed, percent=True) for score in list(shares)[1:]
    }
    result.figures["at_least_differences"] = {
        score: [each.figures for each in found] for score, found in gaps.items()
    }
    if acceptable := gaps[str(ACCEPTABLE)]:
        result.tables.append(differences.table(f"% rated {ACCEPTABLE} or more", acceptable))
    result.findings.append(phrases.agreement(agreement, "ordinal"))
    return result


def _tables(conditions: dict[str, dict[str, Any]]) -> list[Table]:
    return [
        Table(
            "Mean rating",
            ["Condition", "Items", "Ratings", "Mean", "Alpha"],
            [[name, c["items"], c["n"], c["mean"], c["alpha"]] for name, c in conditions.items()],
        ),
        Table(
            "Cumulative shares of ratings (%)",
            ["Condition", "5", "4 or more", "3 or more", "2 or more"],
            [[name, *(c["at_least"][score] for score in "5432")] for name, c in conditions.items()],
        ),
    ]


def _charts(conditions: dict[str, dict[str, Any]]) -> list[Chart]:
    return [
        Intervals("means", "Mean rating, 1 to 5", {n: c["mean"] for n, c in conditions.items()}),
        Shares(
            "shares",
            "Ratings (%)",
            [f"{score} {title}" for score, title in SCORES.items()],
            {name: list(c["counts"].values()) for name, c in conditions.items()},
        ),
    ]
