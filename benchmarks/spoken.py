"""Fill a spoken campaign by bulk insert, and leave its last tasks for real uploads.

python -m benchmarks.spoken FOLDER_OF_CLIPS RECORDINGS
"""

import sys
from decimal import Decimal
from itertools import cycle
from pathlib import Path

# ruff: noqa: E402
import django

django.setup()

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from annotations.actions.campaigns import publishing
from annotations.actions.content import storage
from annotations.actions.work import workers
from annotations.kinds.speaking import name_of
from annotations.models import (
    Answer,
    Assignment,
    Collection,
    Item,
    Payment,
    Pivot,
    Recording,
    Sentence,
)
from benchmarks import samples

TAG = b"0123456789"  # each clip's title, which is changed to make another file of it


@transaction.atomic
def fill(clips: list[bytes], size: int) -> None:
    ready = storage.keep(b"", ".mp4")  # With their media ready, no link is fetched.
    Pivot.objects.update(file=ready, preview=ready, width=32, height=24)
    terms = {"lang": "hi", "answer": "speech", "reward": "0", "name": "bench"}
    plan, _ = publishing.publish(Collection.objects.get(), terms, agreed=Decimal(0), actor="")
    campaign, now = plan.campaign, timezone.now()
    people = cycle(workers.invite([f"speaker {n}" for n in range(50)], actor=""))
    tasks = campaign.tasks.filter(number__lte=size // campaign.per_task)
    done = {"state": "counted", "holds_place": True, "campaign": campaign}
    times = dict.fromkeys(["deadline", "grace_until", "submitted_at"], now)
    work = Assignment.objects.bulk_create(
        Assignment(task=task, worker=next(people), **done, **times) for task in tasks
    )
    tasks.update(open_places=0)
    Payment.objects.bulk_create(
        Payment(assignment=each, state="owed", amount=0, currency="USD") for each in work
    )
    by_task, answers = {each.task_id: each for each in work}, []
    for item, clip in zip(Item.objects.filter(task__in=tasks), cycle(clips)):
        content = clip.replace(TAG, b"%010d" % item.pk)
        path = settings.MEDIA_ROOT / (name := name_of(content, "webm"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        given = {"position": item.position + 1, "value": {"recording": name}}
        answers.append(Answer(assignment=by_task[item.task_id], item=item, **given))
    recordings = Recording.objects.bulk_create(
        Recording(
            assignment=answer.assignment,
            answer=answer,
            seconds=4,
            **dict.fromkeys(["file", "copy"], answer.value["recording"]),
        )
        for answer in Answer.objects.bulk_create(answers)
    )
    Sentence.objects.bulk_create(
        Sentence(recording=each, pivot_id=item.pivot_id, language="hi", text=text, origin="import")
        for each, item, text in zip(
            recordings[::2], (a.item for a in answers[::2]), samples.sentences("hi"), strict=False
        )
        if item
    )


if __name__ == "__main__":
    fill([path.read_bytes() for path in sorted(Path(sys.argv[1]).iterdir())], int(sys.argv[2]))
