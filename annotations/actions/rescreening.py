"""The screening that is too slow for a submission, or that only hindsight allows."""

from django.db.models import Count

from annotations.actions import review, screening
from annotations.lib.judgements import VALUES
from annotations.lib.signals import habits, spelling
from annotations.models import Assignment, Campaign, Sentence
from annotations.models.screening import SpellingProfile
from annotations.reports import conduct

State = Assignment.State
SAMPLE = 2000
GROWTH = 1.5  # a profile is learnt again once there is this much more to learn from


def learn_spelling() -> None:
    """Give each language that is being collected a profile from its counted sentences."""
    writing = Campaign.objects.exclude(kind__in=VALUES).exclude(state=Campaign.State.CLOSED)
    for collection, language in set(writing.values_list("collection", "language")):
        key = {"collection_id": collection, "language": language}
        had = SpellingProfile.objects.filter(**key).values_list("sentences", flat=True).first() or 0
        if had >= SAMPLE:
            continue
        sentences = Sentence.objects.usable().filter(
            pivot__collection=collection, language=language
        )
        if (size := sentences[:SAMPLE].count()) <= had or size < min(had * GROWTH, SAMPLE):
            continue
        rows = sentences.order_by("-pk").values_list("answer__assignment__worker", "pk", "text")
        # Imported sentences name no writers, so they are dealt among twenty.
        profile = spelling.Profile.learn([(w or -(pk % 20), text) for w, pk, text in rows[:SAMPLE]])
        bits, usual = (profile.bits, profile.usual) if profile else (b"", 0)
        SpellingProfile.objects.update_or_create(
            **key, defaults={"sentences": size, "bits": bits, "usual": usual}
        )


def hold_lucky_passes() -> int:
    """Hold work that passed its controls before its worker went on to fail most of theirs."""
    judging = Campaign.objects.filter(kind__in=VALUES).exclude(state=Campaign.State.CLOSED)
    campaigns = [campaign.pk for campaign in judging if "controls" in screening.heeded(campaign)]
    tasks = Assignment.objects.filter(campaign__in=campaigns, submitted_at__isnull=False)
    failures = tasks.filter(state=State.EXCLUDED).values_list("campaign", "worker")
    held = 0
    for campaign, worker, _ in failures.annotate(n=Count("pk")).filter(
        n__gte=habits.FEWEST_FAILURES
    ):
        theirs = tasks.filter(campaign=campaign, worker=worker)
        states = list(theirs.values_list("state", flat=True))
        found = [
            flag._asdict() for flag in habits.failed_controls([s == State.EXCLUDED for s in states])
        ]
        if found and State.COUNTED in states and "controls" not in conduct.pardoned(worker):
            # Work with flags of its own was counted by a reviewer.
            for assignment in theirs.filter(state=State.COUNTED, flags=[]):
                review.hold(assignment, found)
                held += 1
    return held
