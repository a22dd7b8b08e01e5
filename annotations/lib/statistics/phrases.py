"""Sentences that several reports say."""

from annotations.lib.statistics.report import CONFIDENCE, LEVEL, RESAMPLES, Estimate, PValue

FEW_ITEMS = 30


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def are(number: int, noun: str, *, past: bool = False) -> str:
    one, many = ("was", "were") if past else ("is", "are")
    return f"{count(number, noun)} {one if number == 1 else many}"


def yes_no(p: PValue) -> str:
    return "yes" if p.significant else "no"


def verdict(p: PValue, adjusted: bool = False) -> str:
    stated = f"adjusted {p.stated}" if adjusted else p.stated
    if p.significant:
        return f"This is statistically significant ({stated})."
    return (
        f"This is not statistically significant ({stated}, not below {LEVEL}): "
        "a gap this size could well be chance."
    )


def agreement(alpha: Estimate, level: str) -> str:
    """Krippendorff's own thresholds are 0.8 for firm conclusions and 0.667 for tentative ones."""
    if alpha.value is None:
        return "Agreement cannot be measured: no item has two ratings, or all ratings are the same."
    reading = "high" if alpha.value >= 0.8 else "moderate" if alpha.value >= 0.667 else "low"
    return (
        f"Agreement between raters is {reading}: Krippendorff's {level} alpha is {alpha}, "
        "where 0 is chance, 1 is perfect and 0.667 is the usual minimum."
    )


def size(judgements: int, items: int, raters: int) -> str:
    return (
        f"{count(judgements, 'judgement')} of {count(items, 'item')} by {count(raters, 'rater')}."
    )


def intervals(fewest_items: int, *, shares: bool = False) -> str:
    note = (
        f"Brackets hold {CONFIDENCE}% bootstrap intervals from {RESAMPLES:,} resamples of the "
        "items. They allow for the choice of items, not for the choice of workers."
    )
    if fewest_items < FEW_ITEMS:
        note += f" Some rest on under {FEW_ITEMS} items, and those are too narrow: trust the tests."
    if shares:
        note += " Percentages have Wilson's interval instead, and their differences Newcombe's."
    return note


def too_few(needed: list[int], left_out: int) -> str:
    least = count(needed[0], "rating")
    if len(needed) > 1:
        least = f"{' or '.join(map(str, needed))} ratings, depending on its condition,"
    return (
        f"An item needs at least {least} to count. "
        f"Left out for having too few: {count(left_out, 'item')}."
    )
