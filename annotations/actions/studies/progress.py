"""A study's progress as plain values, for the command, the page and the API. It only reads."""

from typing import Any

from annotations.actions.studies import stage_terms, steering, survey
from annotations.models import Study
from annotations.reports.studies import picture


def of(study: Study) -> dict[str, Any]:
    found = survey.of(study)
    return {
        "finished": found.finished,
        "currency": study.currency,
        "budget": f"{study.budget:.2f}",
        "estimate": f"{found.estimate:.2f}",
        "spent": f"{found.spent:.2f}",
        "shortfall": found.shortfall,
        "stages": [_stage(status) for status in found.stages],
        "picture": [
            {"label": label, "parts": [part._asdict() for part in parts]}
            for label, parts in picture.of(study)
        ],
        "adoptable": [
            {"campaign": campaign.name, "stage": stage.name}
            for campaign, stage in steering.adoptable(study)
        ],
    }


def _stage(status: survey.Status) -> dict[str, Any]:
    stage = status.stage
    return {
        "name": stage.name,
        "step": stage.step,
        "language": stage.language,
        "title": status.title,
        "reward": str(stage_terms.priced(stage).reward) if stage_terms.planned(stage) else None,
        "campaigns": [{"id": c.pk, "name": c.name} for c in status.campaigns],
        "corpus": stage.corpus_id,
        **{name: getattr(status, name) for name in ("state", "notes", "tasks", "done", "places")},
        **{name: f"{getattr(status, name):.2f}" for name in ("cost", "estimate", "spent")},
    }
