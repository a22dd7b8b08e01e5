"""An optional few questions, before a worker's first task, that only a speaker finds easy."""

import random
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotations.lib.advice import operation, option
from annotations.lib.errors import Refused
from annotations.lib.languages import files_for
from annotations.models import Campaign, Worker
from annotations.models.screening import LanguageResult
from annotations.reports.installation.own_folder import own_folder

ASKED = 5
NEEDED = 4
WAIT = timedelta(days=1)  # before another attempt


def configure(campaign: Campaign) -> None:
    """Copy the language's questions into the unsaved campaign: the installation's, else ours."""
    if not campaign.via.knows_visitors:
        raise Refused(
            f"{option('language_test')} cannot be used with {campaign.recruiter}, which confirms "
            "who a worker is only after their task: anyone could fail the test in another's "
            f"name. Leave it out, or recruit with {option('via', 'prolific')} or link.",
            field="language_test",
        )
    name = f"language_tests/{campaign.language}.toml"
    own = own_folder() / name
    *_, path = settings.FIXTURES / name, *files_for(campaign.language, [own.parent], ".toml")
    if not path.exists():
        where = f"{name} and run {operation('share_files')}" if settings.S3_BUCKET else own
        raise Refused(f"There is no test for {campaign.language}. Write its questions in {where}.")
    try:
        questions = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("questions")
    except (OSError, ValueError) as error:
        raise Refused(f"{path} cannot be read: {error}") from error
    if not isinstance(questions, list) or len(questions) < ASKED or not all(map(_valid, questions)):
        raise Refused(
            f"{path} needs at least {ASKED} questions, each a list of different texts: the "
            "question, the right answer, and two or more wrong ones."
        )
    campaign.options["language_test"] = questions


def _valid(question: Any) -> bool:
    texts = isinstance(question, list) and all(isinstance(text, str) for text in question)
    return texts and len(set(question)) == len(question) >= 4


@dataclass(frozen=True)
class Question:
    name: str
    text: str
    options: list[str]
    right: int


@dataclass(frozen=True)
class Paper:
    """One worker's next attempt."""

    attempt: int
    questions: list[Question]  # none while they must wait after failing


def due(campaign: Campaign, worker: Worker) -> Paper | None:
    """Return the test that stands between the worker and this campaign, if there is one."""
    bank = campaign.options.get("language_test")
    if not bank:
        return None
    last = worker.language_results.filter(language=campaign.language).order_by("attempt").last()
    if last and last.passed:
        return None
    attempt = last.attempt + 1 if last else 1
    if last and timezone.now() < last.created_at + WAIT:
        return Paper(attempt, [])
    return draw(bank, worker.code, attempt)


def ahead(campaign: Campaign, remote_id: str) -> Paper | None:
    """The same for a marketplace's visitor, who has no row until they consent."""
    bank = campaign.options.get("language_test")
    if not bank:
        return None
    worker = Worker.objects.filter(recruiter=campaign.recruiter, remote_id=remote_id).first()
    return due(campaign, worker) if worker else draw(bank, remote_id, 1)


def draw(bank: list[list[str]], name: str, attempt: int) -> Paper:
    rng = random.Random(salted_hmac("language test", f"{name} {attempt}").digest())
    questions = []
    for number, (text, *answers) in enumerate(rng.sample(bank, ASKED), 1):
        options = rng.sample(answers, len(answers))
        questions.append(Question(f"question-{number}", text, options, options.index(answers[0])))
    return Paper(attempt, questions)


def hand_in(campaign: Campaign, worker: Worker, paper: Paper, chosen: Mapping[str, Any]) -> None:
    """Mark the paper. Only its first hand-in counts."""
    # A page left open since an earlier attempt shows other questions.
    if not paper.questions or chosen.get("attempt") != str(paper.attempt):
        return
    right = sum(chosen.get(question.name) == str(question.right) for question in paper.questions)
    LanguageResult.objects.get_or_create(
        worker=worker,
        language=campaign.language,
        attempt=paper.attempt,
        defaults={"passed": right >= NEEDED},
    )
