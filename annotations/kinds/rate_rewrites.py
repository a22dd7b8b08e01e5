"""A rating round that sets rewritten pairs against the pairs that they replaced."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from annotations.corpora import costs
from annotations.corpora.pairing import PAIRED, REWRITTEN
from annotations.corpora.pairs import Pairs, Row
from annotations.corpora.recipes import make_recipe
from annotations.kinds.base import Unit
from annotations.lib.advice import operation
from annotations.lib.errors import Refused
from annotations.lib.statistics.report import Cell, Report, Table
from annotations.models import Campaign, Sentence
from annotations.reports import draws
from annotations.reports.campaigns import coverage

GOOD = "4"  # or above


def units(campaign: Campaign, limit: int | None) -> Iterator[Unit]:
    """One sentence a scene, with both its partners, beginning with those drawn before."""
    pair, collection = campaign.options["pair"], campaign.collection
    recipe = make_recipe(collection, ":".join(pair), pivot=campaign.options["pivot"])
    published = draws.published(campaign).filter(first__language=pair[0], second__language=pair[1])
    earlier: dict[int, list[Unit]] = defaultdict(list)
    rated = set()
    for scene, first, second, condition in published.values_list(
        "scene", "first", "second", "condition"
    ):
        unit = Unit(campaign.redundancy, scene, None, first, second, condition)
        if condition not in (PAIRED, REWRITTEN):
            rated.add((first, second))
        elif unit not in earlier[scene]:
            earlier[scene].append(unit)
    paired = {row.id: row for row in Pairs(collection, replace(recipe, rewrites="none"))}
    found: list[tuple[Row, Row]] = [
        (row, paired[row.id])
        for row in Pairs(collection, replace(recipe, pairing="random"))
        if row.method == REWRITTEN and row.id in paired
    ]
    if not found:
        raise Refused(
            "No sentence has both a rewrite and a description to pair it with yet. Collect them "
            f"with {operation('publish_hits', task='rewrite')}.",
            field="rewrites",
        )

    def order(rows: tuple[Row, Row]) -> tuple[bool, bytes]:
        # Nobody rates a pair twice, so one that was rated before may find no rater.
        seen = (rows[1].first_id, rows[1].second_id) in rated
        return seen, draws.lot(campaign.seed, rows[0].pivot, rows[0].first)

    chosen = {scene: both for scene, both in earlier.items() if len(both) > 1}  # unless erased
    for rows in sorted(found, key=order):
        chosen.setdefault(
            rows[0].scene_id or 0,
            [
                Unit(campaign.redundancy, r.scene_id, None, r.first_id, r.second_id, r.method)
                for r in rows
            ],
        )
    return (unit for both in list(chosen.values())[:limit] for unit in both)


def add_costs(report: Report, campaign: Campaign) -> None:
    """What one good pair costs by each method. A rewrite also needs its source."""
    figures, rows = {}, list[list[Cell]]()
    for method, rated in report.figures["conditions"].items():
        items = coverage.reported_items(campaign).filter(condition=method)
        each: Counter[str] = Counter()
        for side in "first", "second":
            ids = Sentence.objects.filter(pk__in=items.values(side)).values_list("pk", flat=True)
            each.update(costs.of_one(ids))
        good = rated["at_least"][GOOD]
        cost = {currency: round(Decimal(amount), 4) for currency, amount in each.items()}
        share = Decimal(good.value or 0) / 100
        of_good = {c: round(amount / share, 4) for c, amount in cost.items()} if share else None
        figures[method] = {
            name: {currency: str(amount) for currency, amount in amounts.items()}
            for name, amounts in (("pair", cost), ("good_pair", of_good or {}))
        }
        rows.append([method, good, _money(cost), "n/a" if of_good is None else _money(of_good)])
    report.figures["costs"] = figures
    columns = ["Condition", "% rated 4 or 5", "Cost of a pair", "Cost of a good pair"]
    report.tables.insert(0, Table("Gain and cost", columns, rows))
    report.notes.append(
        "A pair costs what its two sentences did, with fees and bonuses. Paid work that gave no "
        "sentence, such as “Can't tell”, is shared among those that did. Imported ones are free."
    )


def _money(amounts: costs.Money) -> str:
    return " + ".join(f"{amount} {currency}" for currency, amount in amounts.items()) or "nothing"
