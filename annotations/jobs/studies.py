"""Launching a study's stages, and the figures of its page."""

from decimal import Decimal
from typing import Any

from annotations.actions import sync
from annotations.actions.studies import launching, progress
from annotations.lib.errors import Refused
from annotations.models import Study


def _find(pk: int) -> Study:
    if not (study := Study.objects.filter(pk=pk).first()):
        raise Refused("This study has been deleted.")
    return study


def shown(*, actor: str, study: int) -> dict[str, Any]:
    return progress.of(_find(study))


def launch(*, actor: str, study: int, agreed: str, **which: Any) -> dict[str, Any]:
    found = _find(study)
    return _sent(found, launching.launch(found, actor=actor, agreed=Decimal(agreed), **which))


def agree(*, actor: str, study: int, agreed: str) -> dict[str, Any]:
    found = _find(study)
    return _sent(found, launching.agree(found, actor=actor, agreed=Decimal(agreed)))


def _sent(study: Study, lines: list[str]) -> dict[str, Any]:
    for campaign in study.collection.campaigns.filter(stage__study=study):
        sync.deliver(campaign)
    return {"lines": lines, "study": study.pk}
