"""Side-by-side judgements of three or more systems: each pair, and one ranking."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from annotations.lib.judgements import COMPARISON, GRADES, Judgement
from annotations.lib.statistics import compare, differences, phrases, power, ranking, shares
from annotations.lib.statistics.agreement import alpha
from annotations.lib.statistics.report import (
    SEED,
    Cell,
    Estimate,
    Report,
    Shares,
    Table,
    signature,
)
from annotations.lib.statistics.resampling import Measure, bootstrap_each, mean
from annotations.lib.statistics.tally import Tally, accepted, ratings_needed, tally

# Keeps the strength of a system that won everything finite. It moves no figure that is printed.
RIDGE = 1e-6
PAIR_COLUMNS = {
    "n": "Items",
    "wins": "Wins (%)",
    "losses": "Losses (%)",
    "gain_sxs": "Gain_sxs",
    "p_value": "p",
    "p_adjusted": "p (Holm)",
}


@dataclass(frozen=True)
class Matches:
    """For each item with enough ratings: its scene, its two systems by number, and who won."""

    scene: np.ndarray
    a: np.ndarray
    b: np.ndarray
    a_wins: np.ndarray
    b_wins: np.ndarray


def report(
    name: str,
    kind: str,
    judgements: Iterable[Judgement],
    *,
    systems: Sequence[str],
    seed: int = SEED,
    min_ratings: int | None = None,
) -> Report:
    names = sorted(systems)
    counted = tally(COMPARISON, _by_pair(judgements, names))
    steps = counted.counts["preference"]
    needed = ratings_needed(counted.items, steps, min_ratings)
    enough, thresholds = steps.sum(axis=1) >= needed, np.unique(needed).tolist()
    pair = sum(int(number) * members for number, members in counted.items.conditions.items())
    a, b = np.divmod(pair, len(names))
    sides, a_wins, b_wins = compare.verdicts(steps[enough])
    matches = Matches(counted.items.scene[enough], a[enough], b[enough], a_wins, b_wins)
    scores = _win_shares(matches, names, seed)
    pairs = _pairs(matches, names, scores)
    left_out = int((~enough).sum())
    figures: dict[str, Any] = {
        "n": len(sides),
        "ties": shares.share(shares.of(~(a_wins | b_wins))),
        "alpha": alpha(sides, level="nominal", seed=seed),
        "pairs": pairs,
        "ranking": [],
        "min_ratings": thresholds,
        "left_out": left_out,
        **counted.size,
    }
    real = {(each["higher"], each["lower"]) for each in pairs if each["significant"]}
    result = Report(
        name,
        kind,
        figures,
        signature(
            seed, kind=kind, vote="majority", min_ratings=thresholds, test="sign+holm",
            rank="bradley-terry", shares="wilson",
        ),
        findings=[
            f"Significant after Holm's adjustment: {len(real)} of the {len(pairs)} differences "
            "between two systems." + differences.MAY_BE_CHANCE * (len(real) < len(pairs)),
            phrases.agreement(figures["alpha"], "nominal"),
        ],
        tables=[_table(pairs)],
        charts=[
            Shares(
                "outcomes",
                "Items by majority (%)",
                ["Second better", "Tie", "First better"],
                {_label(each): list(each["outcomes"].values()) for each in pairs},
            )
        ],
        notes=[
            phrases.size(**counted.size),
            "An item is one pair of systems on one pivot; all conditions are taken together. The "
            "first system of a pair wins an item if more than half of its raters prefer it, and "
            "loses if more than half prefer the second. Any other item is a tie.",
            "Each pair has an exact sign test. Holm's adjustment allows for testing several "
            "pairs, and decides what is called significant; the intervals are not adjusted.",
            phrases.too_few(thresholds, left_out),
            phrases.intervals(min(each["n"] for each in pairs), shares=True),
        ],
    )  # fmt: skip
    grades = _add_grades(result, counted, (a, b), needed, names, seed)
    if scores:
        ranking.add(result, "Win share (%)", scores, real, grades)
        result.notes.append(
            "The win share is the percentage of items that a system would win if it met all the "
            "others equally often, with a tie as half a win. It comes from a Bradley-Terry model, "
            "and is the plain percentage when all pairs have equally many items."
        )
    else:
        result.findings.insert(0, "There is no ranking: no chain of comparisons links all systems.")
    return result


def _by_pair(judgements: Iterable[Judgement], names: list[str]) -> Iterator[Judgement]:
    """With sides in the order of `names`, and the pair's number as the condition."""
    numbers = {name: number for number, name in enumerate(names)}
    for row in judgements:
        if row.system_a > row.system_b:
            row = row.mirrored()
        yield row._replace(
            item=f"{row.condition}\n{row.item}",
            scene=row.scene or row.item,
            condition=str(numbers[row.system_a] * len(names) + numbers[row.system_b]),
        )


def strengths(points: np.ndarray) -> np.ndarray:
    """Bradley-Terry log strengths by Newton's method, for a stack of tables of i's points from j.

    SciPy's optimizers would take the ten thousand resamples one at a time.
    """
    games, same = points + points.swapaxes(1, 2), np.eye(points.shape[1])
    found = np.zeros(points.shape[:2])
    for _ in range(50):
        chance = expit(found[:, :, None] - found[:, None])
        slope = (points - games * chance).sum(axis=2) - RIDGE * found
        links = games * chance * (1 - chance)
        curve = same * (links.sum(axis=2, keepdims=True) + RIDGE) - links
        step = np.linalg.solve(curve, slope[..., None])[..., 0]
        found += step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True) / 2)
        if np.abs(step).max() < 1e-6:
            break
    return found


def _win_shares(matches: Matches, names: list[str], seed: int) -> dict[str, Estimate]:
    """Nothing if some systems never met the others, even through a third."""
    size = len(names)
    for_a = 0.5 + (matches.a_wins * 1 - matches.b_wins) / 2
    scene = np.unique(matches.scene, return_inverse=True)[1]
    points = np.zeros((scene.max() + 1, size, size), dtype=np.float32)
    np.add.at(points, (scene, matches.a, matches.b), for_a)
    np.add.at(points, (scene, matches.b, matches.a), 1 - for_a)
    if connected_components(points.sum(axis=0), directed=False)[0] > 1:
        return {}

    def statistic(patterns: np.ndarray, weights: np.ndarray) -> np.ndarray:
        found = strengths((weights @ patterns).reshape(-1, size, size))
        chances = expit(found[:, :, None] - found[:, None]).sum(axis=2) - 0.5
        return np.round(100 * chances / (size - 1), 3)

    estimates = bootstrap_each(points.reshape(len(points), -1), statistic, seed, digits=1)
    played = (points.sum(axis=1) + points.sum(axis=2) > 0).sum(axis=0)
    return {
        name: _not_certain(each, scenes)
        for name, each, scenes in zip(names, estimates, played, strict=True)
    }


def _not_certain(found: Estimate, scenes: int) -> Estimate:
    """If no pivot has gone another way yet, the next still may: as many as Wilson allows."""
    value, doubt = found.value or 0, shares.wilson(0, scenes)[1] / 100
    low, high = value * (1 - doubt), value + (100 - value) * doubt
    if found.low is not None and found.high is not None:
        low, high = min(low, found.low), max(high, found.high)
    return Estimate(value, low, high, found.digits)


def _pairs(matches: Matches, names: list[str], scores: dict[str, Estimate]) -> list[dict[str, Any]]:
    """Each from the side of its winner, in the order of the ranking."""
    place = {each["system"]: at for at, each in enumerate(ranking.places(scores, set()))}
    found: list[dict[str, Any]] = []
    for a, b in sorted(set(zip(matches.a.tolist(), matches.b.tolist(), strict=True))):
        own = (matches.a == a) & (matches.b == b)
        won = {names[a]: matches.a_wins[own], names[b]: matches.b_wins[own]}
        higher, lower = sorted(won, key=lambda name: (-won[name].sum(), place.get(name, 0)))
        items, wins, losses = int(own.sum()), int(won[higher].sum()), int(won[lower].sum())
        ahead, behind = shares.of(won[higher]), shares.of(won[lower])
        found.append(
            {
                "higher": higher,
                "lower": lower,
                "n": items,
                "wins": shares.share(ahead),
                "losses": shares.share(behind),
                "gain_sxs": shares.difference(ahead, behind),
                "p_value": power.sign_test(wins, losses),
                "outcomes": {"losses": losses, "ties": items - wins - losses, "wins": wins},
            }
        )
    for each, p in zip(found, differences.holm([e["p_value"] for e in found]), strict=True):
        each |= {"p_adjusted": p, "significant": p.significant}
    return sorted(found, key=lambda e: (place.get(e["higher"], 0), place.get(e["lower"], 0)))


def _label(pair: dict[str, Any]) -> str:
    return f"{pair['higher']} − {pair['lower']}"


def _table(pairs: list[dict[str, Any]]) -> Table:
    rows: list[list[Cell]] = [
        [_label(each), *(each[key] for key in PAIR_COLUMNS), phrases.yes_no(each["p_adjusted"])]
        for each in pairs
    ]
    return Table("Side by side", ["Systems", *PAIR_COLUMNS.values(), "Significant"], rows)


def _add_grades(
    result: Report,
    counted: Tally,
    sides: tuple[np.ndarray, np.ndarray],
    needed: np.ndarray,
    names: list[str],
    seed: int,
) -> dict[str, dict[str, Cell]]:
    """Test each system's grades, from all the pairs that it was in. Returns ranking columns."""
    grades = np.vstack([counted.counts["grade_a"], counted.counts["grade_b"]])
    system, scene = np.concatenate(sides), np.tile(counted.items.scene, 2)
    graded = grades.sum(axis=1) >= np.tile(needed, 2)
    if not graded.any():
        return {}

    def by_system(*columns: np.ndarray) -> dict[str, Measure]:
        own = {name: graded & (system == number) for number, name in enumerate(names)}
        return {
            name: Measure(*(np.bincount(scene, column * mine) for column in columns))
            for name, mine in own.items()
        }

    accepts = by_system(100 * accepted(grades), np.ones(len(grades)))
    means = by_system(grades @ np.array(list(GRADES)), grades.sum(axis=1))
    found: dict[str, dict[str, Any]] = {
        name: {
            "n": int(means[name].seen.sum()),
            "accept": shares.share(accepts[name]),
            "mean": mean(means[name], seed),
        }
        for name in names
    }
    gaps = differences.between(means, seed)
    result.figures |= {"grades": found, "mean_differences": [each.figures for each in gaps]}
    result.tables.append(differences.table("mean grade", gaps))
    result.notes.append(
        "Grades run from 0 (Bad) to 3 (Excellent). A caption is accepted when more than half of "
        "an item's raters grade it Acceptable or better. Mean grades have a two-sided permutation "
        "test, paired by pivot, which plays no part in the clusters."
    )
    result.notes += [differences.APPROXIMATED] * (len(names) > differences.FEW)
    headings = {"accept": "Accept (%)", "mean": "Mean grade"}
    return {head: {name: found[name][key] for name in names} for key, head in headings.items()}
