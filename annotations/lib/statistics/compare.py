"""Side-by-side judgements: the figures of PLuGS 5.1. A is the baseline; a win is a win for B."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from annotations.lib.judgements import COMPARISON, GRADES, PREFERENCES, Judgement
from annotations.lib.statistics import phrases, power, shares
from annotations.lib.statistics.agreement import alpha
from annotations.lib.statistics.report import (
    SEED,
    Cell,
    Chart,
    Estimate,
    Intervals,
    Report,
    Shares,
    Table,
    signature,
)
from annotations.lib.statistics.resampling import Measure, difference, mean, permutation_test
from annotations.lib.statistics.tally import Tally, accepted, majority, ratings_needed, tally

LABELS = {
    "n": "Items",
    "wins": "Wins (%)",
    "losses": "Losses (%)",
    "ties": "Ties (%)",
    "gain_sxs": "Gain_sxs",
    "p_value": "p (sign test)",
    "mean_preference": "Mean preference (−3 to 3)",
    "alpha": "Alpha (A, B, same)",
}
GRADE_LABELS = {
    "n_graded": "Items with grades",
    "a_accept": "A_Accept (%)",
    "b_accept": "B_Accept (%)",
    "gain_accept": "Gain_Accept",
    "p_value_accept": "p (McNemar's test)",
    "a_mean": "Mean grade of A (0 to 3)",
    "b_mean": "Mean grade of B (0 to 3)",
    "gain_mean": "Gain in mean grade",
    "p_value_mean": "p (permutation test)",
    "alpha_grades": "Alpha (grades)",
    "contradictions": "Contradictory judgements (%)",
}


def report(
    name: str,
    kind: str,
    judgements: Iterable[Judgement],
    *,
    systems: Sequence[str] = (),
    seed: int = SEED,
    min_ratings: int | None = None,
) -> Report:
    a, b = systems or ("A", "B")
    counted = tally(COMPARISON, judgements)
    steps = counted.counts["preference"]
    needed = ratings_needed(counted.items, steps, min_ratings)
    enough, thresholds = steps.sum(axis=1) >= needed, np.unique(needed).tolist()
    overall = _figures(counted, enough, needed, seed)
    groups = counted.items.conditions if len(counted.items.conditions) > 1 else {}
    conditions = {
        condition: _figures(counted, enough & members, needed, seed)
        for condition, members in groups.items()
    }
    left_out = int((~enough).sum())
    result = Report(
        name,
        kind,
        overall
        | {"systems": {"A": a, "B": b}, "conditions": conditions}
        | {"min_ratings": thresholds, "left_out": left_out, **counted.size},
        signature(
            seed, kind=kind, vote="majority", min_ratings=thresholds, test="sign", shares="wilson"
        ),
        findings=_findings(overall, a, b),
        charts=_charts(counted, overall, conditions, a, b),
        notes=[
            phrases.size(**counted.size),
            f"A win is an item where more than half of its raters prefer {b}, by any step; a loss, "
            f"where more than half prefer {a}. Any other item is a tie: most said “same”, or there "
            "was no majority. Ties count in the percentages; the sign test leaves them out.",
            phrases.too_few(thresholds, left_out),
            phrases.intervals(
                min(each["n"] for each in [overall, *conditions.values()]), shares=True
            ),
        ],
    )
    columns = [overall, *conditions.values()]
    heads = ["Figure", "All items", *conditions]
    title = f"Side by side: {b} (B) against {a} (A)" if systems else "Side by side: B against A"
    # A mean of steps says nothing new where raters could only answer A, B or same.
    stepped = any(steps[:, column].any() for column, step in enumerate(PREFERENCES) if step % 2)
    labels = {key: label for key, label in LABELS.items() if stepped or key != "mean_preference"}
    result.tables.append(Table(title, heads, _rows(labels, columns)))
    if overall["n_graded"]:
        result.tables.append(Table("Grades", heads, _rows(GRADE_LABELS, columns)))
        result.notes.append(
            "A caption is accepted when more than half of its raters grade it Acceptable or "
            "better; an even split is not accepted. A judgement is contradictory when it prefers "
            "the caption with the lower grade, or says “same” of grades two steps apart. "
            "Such judgements still count."
        )
    if conditions:
        result.notes.append("The p-values of single conditions are not adjusted for their number.")
    return result


def verdicts(steps: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each item's votes for A, for neither and for B; whether A wins it; whether B does."""
    values = np.sign(list(PREFERENCES))
    sides = np.column_stack([steps[:, values == side].sum(axis=1) for side in (-1, 0, 1)])
    return sides, majority(sides[:, :1], sides), majority(sides[:, 2:], sides)


def _figures(counted: Tally, chosen: np.ndarray, needed: np.ndarray, seed: int) -> dict[str, Any]:
    steps = counted.counts["preference"][chosen]
    values = np.array(list(PREFERENCES))
    sides, losses, wins = verdicts(steps)

    grades_a, grades_b = counted.counts["grade_a"][chosen], counted.counts["grade_b"][chosen]
    both = np.minimum(grades_a.sum(axis=1), grades_b.sum(axis=1))
    graded = both >= needed[chosen]
    a_ok, b_ok = accepted(grades_a[graded]), accepted(grades_b[graded])
    only_a, only_b = int((a_ok & ~b_ok).sum()), int((b_ok & ~a_ok).sum())
    a_mean, b_mean = (
        Measure(each[graded] @ np.array(list(GRADES)), each[graded].sum(axis=1))
        for each in (grades_a, grades_b)
    )
    return {
        "n": len(steps),
        "wins": shares.share(shares.of(wins)),
        "losses": shares.share(shares.of(losses)),
        "ties": shares.share(shares.of(~(wins | losses))),
        "gain_sxs": shares.difference(shares.of(wins), shares.of(losses)),
        "p_value": (p := power.sign_test(int(wins.sum()), int(losses.sum()))),
        "significant": p.significant,
        "items_needed": _items_needed(int(wins.sum()), int(losses.sum()), len(steps)),
        "mean_preference": mean(Measure(steps @ values, steps.sum(axis=1)), seed),
        "alpha": alpha(sides, level="nominal", seed=seed),
        "n_graded": len(a_ok),
        "a_accept": shares.share(shares.of(a_ok)),
        "b_accept": shares.share(shares.of(b_ok)),
        "gain_accept": shares.difference(shares.of(b_ok), shares.of(a_ok)),
        "p_value_accept": power.sign_test(only_b, only_a) if len(a_ok) else None,
        "a_mean": mean(a_mean, seed),
        "b_mean": mean(b_mean, seed),
        "gain_mean": difference(b_mean, a_mean, seed),
        "p_value_mean": permutation_test(b_mean, a_mean, seed) if len(a_ok) else None,
        "alpha_grades": alpha(grades_a, grades_b, level="ordinal", seed=seed),
        "contradictions": shares.share(Measure(100 * counted.contradictions[chosen], both)),
        "outcomes": {
            "losses": int(losses.sum()),
            "ties": int((~(wins | losses)).sum()),
            "wins": int(wins.sum()),
        },
    }


def _items_needed(wins: int, losses: int, items: int) -> int | None:
    if wins == losses:
        return None
    return power.items_for_gain(100 * (wins - losses) / items, 100 * (wins + losses) / items)


def _rows(labels: dict[str, str], columns: list[dict[str, Any]]) -> list[list[Cell]]:
    return [
        [label, *(Estimate() if column[key] is None else column[key] for column in columns)]
        for key, label in labels.items()
    ]


def _findings(figures: dict[str, Any], a: str, b: str) -> list[str]:
    wins, losses, gain = figures["wins"], figures["losses"], figures["gain_sxs"]
    found = [
        f"Raters prefer {b} on {wins.figure}% of items and {a} on {losses.figure}%: "
        f"a gain for {b} of {gain} points. {phrases.verdict(figures['p_value'])}"
    ]
    if not figures["significant"] and figures["items_needed"]:
        found.append(
            f"If the true gain is {gain.figure} points, a study needs about "
            f"{figures['items_needed']:,} items for an {power.POWER}% chance of showing it. "
            f"This one has {figures['n']:,}."
        )
    if figures["n_graded"]:
        found.append(
            f"{b} is acceptable on {figures['b_accept'].figure}% of items and {a} on "
            f"{figures['a_accept'].figure}%: a gain of {figures['gain_accept']} points. "
            + phrases.verdict(figures["p_value_accept"])
        )
        found.append(
            f"The mean grade of {b} is {figures['b_mean'].figure} and that of {a} is "
            f"{figures['a_mean'].figure}: a gain of {figures['gain_mean']}. "
            + phrases.verdict(figures["p_value_mean"])
        )
    return [*found, phrases.agreement(figures["alpha"], "nominal")]


def _charts(
    counted: Tally, overall: dict[str, Any], conditions: dict[str, Any], a: str, b: str
) -> list[Chart]:
    groups = {"All items": overall} | conditions
    outcomes = {name: list(each["outcomes"].values()) for name, each in groups.items()}
    gains = {"Gain_sxs": overall["gain_sxs"]}
    gains |= {f"Gain_sxs, {name}": each["gain_sxs"] for name, each in conditions.items()}
    gains["Gain_Accept"] = overall["gain_accept"]
    charts: list[Chart] = [
        Shares(
            "outcomes", "Items by majority (%)", [f"{a} better", "Tie", f"{b} better"], outcomes
        ),
        Intervals("gains", f"Gain of {b} over {a}, in points", gains, mark_zero=True),
    ]
    if overall["n_graded"]:
        grades = {
            system: counted.counts[side].sum(axis=0).tolist()
            for system, side in ((a, "grade_a"), (b, "grade_b"))
        }
        charts.append(Shares("grades", "Single grades (%)", list(GRADES.values()), grades))
    return charts
