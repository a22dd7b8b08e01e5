"""What each cut-off would keep of a scored corpus, how much of it is good, and at what cost."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from statistics import fmean

from django.db.models import Q

from annotations.corpora import costs, scoring
from annotations.corpora.pairs import Pairs, Row
from annotations.corpora.recipes import Recipe
from annotations.lib.advice import give, run
from annotations.lib.errors import Refused
from annotations.lib.judgements import RATING, Judgement
from annotations.lib.pairing import choice
from annotations.models import Campaign, Collection
from annotations.models.ratings import RatingSet
from annotations.registry import KINDS
from annotations.reports.results import judgements

KEEPS = (1.0, 0.9, 0.75, 0.5, 0.25)
GOOD = 4  # or above, on the paper's scale
FEWEST_RATED = 30


@dataclass(frozen=True)
class Cut:
    keep: float
    pairs: int
    lowest_score: float
    # The rest need a rating round. Shares are percentages; intervals are 95%.
    good: float | None = None
    good_low: float | None = None
    good_high: float | None = None
    good_pairs: int | None = None
    cost_per_good_pair: dict[str, Decimal] | None = None  # by currency


@dataclass(frozen=True)
class Yield:
    rows: list[Row]  # with nothing cut, best first
    cuts: list[Cut]
    rated: int  # pairs that the estimate rests on
    spent: dict[str, Decimal]  # on collecting these sentences, with fees, by currency
    notes: list[str]

    def table(self) -> list[list[str]]:
        """The cut-offs as text, under a row of headings."""
        rows = [
            ["Keep", "Pairs", "Lowest score", "Good (95% interval)", "Good pairs", "Cost of each"]
        ]
        for cut in self.cuts:
            rows.append([f"{cut.keep:g}", f"{cut.pairs:,}", f"{cut.lowest_score:.3f}"])
            if cut.good is not None:
                amounts = (cut.cost_per_good_pair or {}).items()
                rows[-1] += [
                    f"{cut.good:.0f}% ({cut.good_low:.0f} to {cut.good_high:.0f})",
                    f"{cut.good_pairs:,}",
                    " + ".join(f"{amount} {currency}" for currency, amount in amounts) or "nothing",
                ]
        return [row[: len(rows[-1])] for row in rows]


def of(collection: Collection, recipe: Recipe) -> Yield:
    """The recipe's own `keep` is shown among the usual cut-offs."""
    from annotations.lib.pairing import estimate

    if recipe.pairing == "random":
        raise Refused(
            f"Random pairs have no cut-offs. {give('pairing', 'words')} or labse.", field="pairing"
        )
    pairs = Pairs(collection, replace(recipe, keep=1, rewrites="none"))
    rows = sorted((row for row in pairs if row.score is not None), key=lambda r: -(r.score or 0))
    if not rows:
        raise Refused(f"There are no {'-'.join(recipe.languages)} pairs of descriptions yet.")
    scores = [row.score or 0 for row in rows]
    keeps = sorted({*KEEPS, recipe.keep}, reverse=True)
    sizes = [choice.count(len(scores), keep) for keep in keeps]
    cuts = [Cut(keep, size, scores[size - 1]) for keep, size in zip(keeps, sizes, strict=True)]
    rated, spent = list(_rated(pairs)), _spent(collection, recipe)
    notes = [scoring.caution(recipe.pairing, recipe.languages)]
    if len(rated) < FEWEST_RATED:
        notes.append(
            f"To estimate how many pairs are good, {FEWEST_RATED} or more must have been rated; "
            f"{len(rated)} have. {run('publish_hits', task='rate')} for a rating round."
        )
    else:
        notes.append(
            f"Good means rated {GOOD} or 5. The estimate rests on {len(rated)} rated pairs."
        )
        usual = {
            sentence.id: mean
            for each in pairs.scored.values()
            for sentence, mean in zip(each.sentences, each.scores.mean(axis=1), strict=True)
        }

        def standing(sentence: int, score: float) -> estimate.Standing:
            return estimate.Standing(score, usual[sentence])

        ranked = [
            standing(row.first_id if row.first_id in usual else row.second_id, row.score or 0)
            for row in rows
        ]
        shares = estimate.good_shares(
            [(standing(sentence, score), good) for sentence, score, good in rated],
            [ranked[:size] for size in sizes],
            recipe.seed,
        )
        cuts = [
            replace(
                cut,
                good=100 * share.value,
                good_low=100 * share.low,
                good_high=100 * share.high,
                good_pairs=round(share.value * cut.pairs),
                cost_per_good_pair={
                    currency: round(amount / Decimal(share.value * cut.pairs), 4)
                    for currency, amount in spent.items()
                },
            )
            for cut, share in zip(cuts, shares, strict=True)
        ]
    return Yield(rows, cuts, len(rated), spent, list(filter(None, notes)))


def _rated(pairs: Pairs) -> Iterator[tuple[int, float, float]]:
    """Each rated pair's sentence, its score, and the share of its ratings that are good.

    Pairs are recognised by their text, so ratings imported from elsewhere count too.
    """
    verdicts = defaultdict(list)
    for rating in _ratings(pairs.collection):
        verdicts[frozenset((rating.first, rating.second))].append((rating.score or 0) >= GOOD)
    for sentences, partners, scores in pairs.scored.values():
        for sentence, row in zip(sentences, scores.tolist(), strict=True):
            for partner, score in zip(partners, row, strict=True):
                if good := verdicts.pop(frozenset((sentence.text, partner.text)), None):
                    yield sentence.id, score, fmean(good)


def _ratings(collection: Collection) -> Iterator[Judgement]:
    kinds = judgements.kinds_using(RATING)
    sources: list[judgements.Source] = [
        *collection.campaigns.filter(kind__in=kinds),
        *RatingSet.objects.filter(kind__in=kinds),
    ]
    for source in sources:
        rows = judgements.rows(source, texts=True, apart=Campaign.objects.all())
        yield from (rating for rating in rows if rating.first)


def _spent(collection: Collection, recipe: Recipe) -> dict[str, Decimal]:
    wanted = Q(pk__isnull=False)
    if recipe.pivot != "both":
        wanted &= Q(item__condition=recipe.pivot)
    if recipe.split != "all":
        wanted &= Q(item__scene__split=recipe.split)
    describing = collection.campaigns.filter(
        kind__in=KINDS.where("describes") + KINDS.where("listens"), language__in=recipe.languages
    )
    return costs.spent(describing, wanted)
