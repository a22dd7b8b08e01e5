"""Direct assessment. It is only imported, so this answers for it where a task kind would."""

from collections.abc import Iterable

from annotations.lib.judgements import ASSESSMENT, Judgement
from annotations.lib.statistics.report import Report


class DirectAssessment:
    name = "da"
    rubric = ASSESSMENT
    writes = reports_against = takes_majority = False

    def report(self, title: str, rows: Iterable[Judgement], *, seed: int) -> Report:
        from annotations.lib.statistics import assessment

        return assessment.report(title, self.name, rows, seed=seed)
