"""Reasons for a person to look at work before it counts.

This runs inside every submission, so it reads a fixed number of indexed rows whatever the size of
the campaign. What needs more is in rescreening.
"""

import time
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import regex
from django.db.models import QuerySet

from annotations.kinds.examples import examples
from annotations.lib import signals
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.rules import written_in
from annotations.lib.signals import (
    PARDONABLE,
    SWITCHABLE,
    habits,
    repeats,
    spelling,
    wrong_language,
)
from annotations.models import Answer, Assignment, Campaign, Event, prepared
from annotations.models.screening import Fingerprint, SpellingProfile
from annotations.registry import KINDS
from annotations.reports.quality import worker_history

Flag = dict[str, str]  # "signal" and "detail"
BREAK = regex.compile(r'[\n:"“”«»\p{Sentence_Terminal}]')


def switch(campaign: Campaign, ignored: str) -> None:
    """Set which signals an unsaved campaign heeds. `ignored` is all, none, or names with commas."""
    names = set(ignored.lower().replace(",", " ").split()) - {"none"}
    if unknown := names - {"all", *SWITCHABLE}:
        raise Refused(
            f"There is no signal {min(unknown)}. Give all, none, or some of: "
            f"{', '.join(SWITCHABLE)}."
        )
    campaign.options.pop("signals", None)
    if names:
        campaign.options["signals"] = "all" not in names and [
            n for n in SWITCHABLE if n not in names
        ]


def ignore(campaign: Campaign, ignored: str, *, actor: str) -> None:
    """Change the signals of a running campaign. Work that is already held stays held."""
    switch(campaign, ignored)
    campaign.save(update_fields=["options"])
    reason = ", ".join(heeded(campaign)) or "none"
    Event.objects.create(actor=actor, action="campaign.signals", reason=reason, campaign=campaign)


def heeded(campaign: Campaign) -> list[str]:
    chosen = campaign.options.get("signals", True)
    return SWITCHABLE if chosen is True else chosen or []


def applying(campaign: Campaign) -> list[str]:
    """The heeded signals that suit the campaign's kind."""
    skipped = KINDS[campaign.kind].skips_signals
    return [signal for signal in heeded(campaign) if signal not in skipped]


class Screened(NamedTuple):
    flags: list[signals.Flag]
    prints: repeats.Fingerprints | None


def screen(assignment: Assignment, answers: list[Answer]) -> Screened:
    """The part of `flags` that needs no lock, which is nearly all of it."""
    campaign = assignment.campaign
    if not (on := applying(campaign)):
        return Screened([], None)
    work = worker_history.current(assignment, answers)
    found = [flag for flag in _raised(assignment, answers, work) if flag.signal in on]
    if any(flag.signal in PARDONABLE for flag in found):
        accepted = PARDONABLE & worker_history.pardoned(assignment.worker_id)
        found = [flag for flag in found if flag.signal not in accepted]
    if not work.texts or "copied" in KINDS[campaign.kind].skips_signals:
        return Screened(found, None)
    scope = f"{campaign.collection_id} {campaign.language}"
    return Screened(found, repeats.Fingerprints.of(work.texts, scope))


def flags(
    assignment: Assignment, answers: list[Answer], screened: Screened | None = None
) -> list[Flag]:
    """Judge submitted work, and remember its text. Call it once, inside `changing`."""
    found, prints = screened or screen(assignment, answers)
    copies = list(_copies(assignment, prints)) if prints else []
    found = found + copies * ("copied" in heeded(assignment.campaign))
    if assignment.worker.blocked:
        found.append(signals.Flag("blocked", "The worker is blocked."))
    return [flag._asdict() for flag in found]


def _raised(
    assignment: Assignment, answers: list[Answer], work: signals.Work
) -> Iterator[signals.Flag]:
    campaign = assignment.campaign
    kind, earlier = KINDS[campaign.kind], worker_history.earlier(assignment)
    if work.texts:
        tag = _as_written(campaign, work.texts)
        profile = _profile(campaign) if tag == campaign.language else None
        yield from wrong_language.flags(work.texts, tag, profile, translated=kind.translates)
        yield from repeats.own(work.texts, [text for task in earlier for text in task.texts])
        yield from repeats.examples(work.texts, _shown(campaign.language, campaign.instructions))
    yield from habits.flags(work, earlier, translated=kind.translates)
    yield from kind.flags(answers)


def _as_written(campaign: Campaign, texts: Sequence[str]) -> str:
    """The tag, as hi-Latn for work in an allowed second script, which must not look foreign."""
    scripts = campaign.options.get("rules", {}).get("script", "")
    usual = resolve(campaign.language).script
    script = written_in(" ".join(texts), scripts) if " " in scripts else usual
    return campaign.language if script == usual else f"{campaign.language.split('-')[0]}-{script}"


def _profile(campaign: Campaign) -> spelling.Profile | None:
    """It is large and changes slowly, so a process reads it about once a minute."""
    kept = _kept_profiles(int(time.monotonic() // 60))
    if campaign.code not in kept:
        for bits, usual in _profiles(campaign.collection_id, campaign.language):
            if bits:
                kept[campaign.code] = spelling.Profile(bytes(bits), usual)
    return kept.get(campaign.code)


@lru_cache(maxsize=1)
def _kept_profiles(minute: int) -> dict[str, spelling.Profile]:
    return {}


@prepared.select
def _profiles(collection: int, language: str) -> QuerySet[SpellingProfile, Any]:
    stored = SpellingProfile.objects.filter(collection=collection, language=language)
    return stored.values_list("bits", "usual")


@lru_cache(maxsize=64)
def _shown(language: str, instructions: str) -> list[str]:
    return [*examples(language).sentences, *BREAK.split(instructions)]


def _copies(assignment: Assignment, prints: repeats.Fingerprints) -> Iterator[signals.Flag]:
    seen = dict(_first_uses(list(prints.all())))
    new = [Fingerprint(key, assignment.pk) for key in prints.new(seen)]
    prepared.insert(new, ignore_conflicts=True)
    return prints.flags(seen)


@prepared.select
def _first_uses(keys: list[int]) -> QuerySet[Fingerprint, Any]:
    return Fingerprint.objects.filter(key__in=keys).values_list("key", "assignment")
