"""A release's data statement: who wrote each language, in totals."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from annotations.lib import small_groups
from annotations.lib.questions import CHOICES, READY_MADE
from annotations.lib.statistics.formats import markdown_text
from annotations.lib.writing.rows import batches
from annotations.models import Assignment, Campaign
from annotations.models.speakers import ProfileAnswer


def statement(language: str, assignments: Iterable[int]) -> dict[str, Any]:
    """Of the workers behind these assignments, each counted once."""
    done: set[tuple[int, int]] = set()
    for batch in batches(assignments, 2_000):
        theirs = Assignment.objects.filter(pk__in=batch, campaign__language=language)
        done.update(theirs.values_list("worker", "campaign"))
    workers = {worker for worker, _ in done}
    campaigns = Campaign.objects.filter(pk__in={pk for _, pk in done}).order_by("pk")
    # A typed reply to the owner's own question could be anything, so it is never published.
    own = [q["name"] for c in campaigns for q in c.options.get("ask", []) if q["choices"]]
    replies: dict[str, dict[int, str]] = defaultdict(dict)
    for batch in batches(workers, 2_000):
        given = ProfileAnswer.objects.filter(worker__in=batch, language__in=["", language])
        for reply in given.order_by("language"):
            replies[reply.question][reply.worker_id] = reply.value
    rows = []
    for question in filter(replies.__contains__, dict.fromkeys([*READY_MADE, *own])):
        shown, rest = small_groups.hide(_groups(replies[question].values()), len(workers))
        order = CHOICES.get(question) or []
        shown.sort(key=lambda group: order.index(group[0]) if group[0] in order else 0)
        shown += [("other, not given or not shown", rest)] * bool(rest)
        rows += [(markdown_text(question), markdown_text(name), size) for name, size in shown]
    enough = len(workers) >= small_groups.SMALLEST
    return {"speakers": len(workers), "groups": rows if enough else []}


def _groups(values: Iterable[str]) -> dict[str, int]:
    """Typed replies that differ only in case are one group, under their usual spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for value in sorted(filter(None, values)):
        spellings[value.casefold()][value] += 1
    return {each.most_common(1)[0][0]: each.total() for each in spellings.values()}
