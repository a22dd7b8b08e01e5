"""Adding controls, retiring unfair ones, and making good what they did to honest raters."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone

from annotations.actions.quality import screening, spot_checks
from annotations.actions.work import review
from annotations.actions.work.transitions import SYSTEM, State
from annotations.corpora.recipes import language_pair
from annotations.kinds import pair_controls
from annotations.lib import file_language, garbled
from annotations.lib.controls import WITNESSES, Attempt, unfair
from annotations.lib.errors import Refused
from annotations.lib.reading import Column, Options, read_pairs, whole_number
from annotations.lib.reading.options import DEFAULTS
from annotations.lib.statistics import phrases
from annotations.lib.writing.rows import batches
from annotations.models import Answer, Assignment, Campaign, Control, Event
from annotations.models.controls import FAILED
from annotations.registry import KINDS
from annotations.reports.quality.presets import preset

MOST = 1000  # for a language pair: all are read for each page that is dealt


def stock(campaign: Campaign) -> None:
    Control.objects.bulk_create(KINDS[campaign.kind].new_controls(campaign))


def import_controls(
    paths: Sequence[Path],
    *,
    pair: str,
    at_least: int | None = None,
    trust_language: bool = False,
    options: Options = DEFAULTS,
    actor: str,
) -> str:
    """Add perfect translations for rating rounds, running ones too. Returns a summary."""
    languages = language_pair(pair)
    if at_least not in (None, 2, 3, 4, 5):
        raise Refused("Give the lowest rating that passes, from 2 to 5.")
    own = Column("at_least", required=False, needs_heading=True, parse=whole_number(2, 5))
    table = read_pairs(paths, languages, options, [own])
    garbled.leave_out_pairs(table)
    if not trust_language:
        scripts = [preset(tag).rules.script for tag in languages]
        file_language.check_pairs(table, languages, scripts)
    usual = at_least or pair_controls.at_least(languages)
    read = (
        pair_controls.new(
            languages,
            (row.source, row.target),
            Control.Origin.IMPORT,
            {"at_least": row.values["at_least"] or usual},
        )
        for row in table
    )
    with transaction.atomic():
        room = MOST - pair_controls.good(languages).filter(retired_at=None).count()
        new: list[Control] = []
        for batch in batches(read, MOST):
            if len(new := pair_controls.unsaved(languages, new + batch)) > room:
                raise Refused(f"A language pair has at most {MOST:,} controls. Import fewer.")
        Control.objects.bulk_create(new)
        if pair_controls.mismatched(languages).exists():
            Control.objects.bulk_create(pair_controls.mismatches(languages, []))
        added = phrases.count(len(new), "control")
        outcome = f"Added {added}; skipped {len(table) - len(new):,} already there."
        if new:
            Event.objects.create(actor=actor, action="controls.imported", reason=outcome)
    return f"{table.layout}\n{outcome}"


def retire(control: Control, *, actor: str) -> int:
    """Stop dealing it; return how many rejections that overturned."""
    with transaction.atomic():
        if Control.objects.filter(pk=control.pk, retired_at=None).update(retired_at=timezone.now()):
            Event.objects.create(actor=actor, action="control.retired", reason=str(control))
            pause_unchecked(actor)
    return overturn()


def retire_unfair() -> Counter[str]:
    """Part of each sync. An overturn that the budget refused is tried again."""
    found = _unfair()
    overturned = sum(retire(control, actor=SYSTEM) for control in found) + overturn()
    return Counter({"controls retired": len(found), "rejections overturned": overturned})


def overturn() -> int:
    """Accept the work that only retired controls excluded, unless a person rejected it too."""
    wronged = (
        Assignment.objects.filter(
            state=State.EXCLUDED,
            reason=FAILED,
            answers__control__retired_at__isnull=False,
            worker__blocked=False,
        )
        .exclude(events__action="assignment.refused")
        .select_related("campaign", "worker")
        .distinct()
    )
    done = 0
    for assignment in wronged:
        answers = list(assignment.answers.select_related("control", "item").order_by("position"))
        if not KINDS[assignment.campaign.kind].failure(assignment.campaign, answers):
            with suppress(Refused), transaction.atomic():
                review.approve(assignment, actor=SYSTEM, reason="Its control was retired.")
                flags = screening.flags(assignment, answers)
                if flags or spot_checks.reason(assignment):
                    review.hold(assignment, flags)
                done += 1
    return done


def _unfair() -> list[Control]:
    real = Q(assignment__campaign__live=True)  # whoever tries a sandbox is no witness
    failing = (
        Answer.objects.filter(
            real, assignment__state=State.EXCLUDED, control__isnull=False, control__retired_at=None
        )
        .values("control")
        .annotate(raters=Count("assignment__worker", distinct=True))
        .filter(raters__gte=WITNESSES)
    )
    found = []
    sorts = Control.objects.filter(pk__in=failing.values("control")).distinct()
    for sort in sorts.values("kind", "language", "second_language"):
        peers = Control.objects.filter(retired_at=None, **sort)
        controls = peers.in_bulk()
        answers = Answer.objects.filter(real, control__in=peers, assignment__worker__blocked=False)
        attempts = defaultdict(list)
        for pk, worker, value in answers.order_by("pk").values_list(
            "control", "assignment__worker", "value"
        ):
            # Always answering 5 passes every good pair, and must not vouch against a mismatch.
            if control := controls.get(pk):
                attempt = Attempt(pk, worker, control.passed_by(value))
                attempts[min(control.expected)].append(attempt)
        found += [controls[pk] for alike in attempts.values() for pk in unfair(alike)]
    return found


def pause_unchecked(actor: str = SYSTEM) -> int:
    """Also part of each sync, since a control goes out of use with its pivot or its caption."""
    running, paused = Campaign.objects.filter(state=Campaign.State.OPEN), 0
    for campaign in running:
        if reason := KINDS[campaign.kind].unchecked(campaign):
            with transaction.atomic():
                if running.filter(pk=campaign.pk).update(state=Campaign.State.PAUSED):
                    Event.objects.create(
                        actor=actor, action="campaign.paused", reason=reason, campaign=campaign
                    )
                    paused += 1
    return paused
