"""Inviting everyone on a coordinator's list."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotations.actions.money import confirming
from annotations.actions.work import workers
from annotations.lib.advice import operation
from annotations.lib.errors import Refused
from annotations.lib.languages import likely_country
from annotations.lib.questions import DIALECT
from annotations.lib.reading import Options, Row
from annotations.lib.reading.rosters import CASH, read_roster
from annotations.lib.statistics import phrases
from annotations.lib.writing import write
from annotations.models import Campaign, Worker
from annotations.models.speakers import ProfileAnswer

MOST = 1000  # people at a time, which keeps a request short
LARGEST = 5 * 2**20


def invite(
    roster: Path | UploadedFile,
    reading: dict[str, Any],
    lang: str = "",
    *,
    actor: str,
    cash: bool = False,
    campaign: Campaign | None = None,
) -> dict[str, Any]:
    """All of it or nothing. Sending it again keeps each link, and what workers said themselves."""
    language = campaign.language if campaign else lang
    asking = [campaign] if campaign else Campaign.objects.order_by("pk")
    own = [question for each in asking for question in each.options.get("ask", [])]
    country = campaign.likely_country if campaign else language and likely_country(language)
    with TemporaryDirectory() as folder:
        path = roster if isinstance(roster, Path) else _saved(roster, Path(folder))
        # Without a campaign, a dialect need not be among another language's choices.
        known = [question for question in own if campaign or question["name"] != DIALECT]
        table = read_roster(path, known, country, Options(**reading))
    if len(table) > MOST:
        raise Refused(f"A roster has at most {MOST:,} people. Split it.", field="roster")
    lines = [str(table.layout)]
    with transaction.atomic():
        invited = workers.invite(
            [row["name"] for row in table], lang, actor=actor, campaign=campaign
        )
        for worker, row in zip(invited, table, strict=True):
            lines += _set_pay(worker, row["payee"] or CASH * cash, actor)
            _set_profile(worker, row, language)
    lines.append(f"Invited {phrases.count(len(invited), 'worker')}.")
    return {"results": invited, "lines": lines}


def _saved(upload: UploadedFile, folder: Path) -> Path:
    if (upload.size or 0) > LARGEST:
        raise Refused(f"A roster has at most {LARGEST // 2**20} MB.", field="roster")
    write(upload.chunks(), str(path := folder / (upload.name or "roster")), None)
    return path


def _set_pay(worker: Worker, payee: str, actor: str) -> list[str]:
    if not payee or payee == (CASH if worker.paid_in_cash else worker.payee):
        return []
    last = worker.events.filter(action="worker.payee").order_by("pk").last()
    if last and last.actor == "worker":
        return [f"{worker} keeps the payee that they gave. To change it: {operation('set_payee')}."]
    if payee == CASH:
        confirming.set_pay(worker, cash=True, actor=actor)
    else:
        confirming.set_pay(worker, payee=payee, actor=actor)
    return []


def _set_profile(worker: Worker, row: Row, language: str) -> None:
    theirs = set(worker.profile.filter(from_roster=False).values_list("question", flat=True))
    for question, value in row.values.items():
        if value is None or question in {"name", "payee", *theirs} or worker.answers_withdrawn:
            continue
        ProfileAnswer.objects.update_or_create(
            worker=worker,
            question=question,
            language=language if question == DIALECT else "",
            defaults={"value": value, "from_roster": True},
        )
