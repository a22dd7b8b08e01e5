"""The statistics of a campaign or an imported set, for the command, the pages and the API."""

from collections.abc import Sequence

from annotations.lib.errors import Refused
from annotations.lib.statistics.report import SEED, Report
from annotations.models import Campaign
from annotations.reports.campaigns import coverage
from annotations.reports.results import judgements
from annotations.reports.results.assessments import DirectAssessment


def build(
    name: str, *, against: Sequence[str] = (), seed: int = SEED, min_ratings: int | None = None
) -> Report:
    """Show the result with lib.statistics.formats.render.

    `against` names more ratings or grades, whose conditions join this report's.
    """
    source, *others = sources = [judgements.find(each) for each in dict.fromkeys([name, *against])]
    kind = judgements.kind_of(source.kind)
    if against and (not kind.reports_against or {each.kind for each in others} != {kind.name}):
        kinds = ", ".join(f"{each.name} is {each.kind}" for each in sources)
        raise Refused(
            f"Set ratings against other ratings, or grades against other grades: {kinds}.",
            field="against",
        )
    if min_ratings and not kind.takes_majority:
        raise Refused(
            f"{name} takes no majority votes. Leave out the minimum number of ratings.",
            field="min_ratings",
        )

    title = " against ".join(each.name for each in sources)
    if isinstance(kind, DirectAssessment):
        return kind.report(title, judgements.rows(source), seed=seed)
    report = kind.report(title, sources, seed=seed, min_ratings=min_ratings)
    for campaign in [each for each in sources if isinstance(each, Campaign)]:
        if lenders := [each for each in coverage.lenders(campaign) if each not in sources]:
            names = ", ".join(map(str, lenders))
            report.findings.append(f"{campaign} is counted with the work of {names} on its items.")
            sources += lenders
        if imported := campaign.cover.filter(sentence__current=True).count():
            report.findings.append(
                f"Imported sentences that were not bought again: {imported:,}. Each counts as "
                "the work of a different writer."
            )
    report.findings += filter(None, map(judgements.unfinished, sources))
    return report
