"""How a campaign's work is spread over its workers."""

from dataclasses import dataclass
from statistics import median

from django.db.models import Count

from annotations.lib.statistics import phrases
from annotations.models import Assignment, Campaign, Worker

SHOWN = 5


@dataclass(frozen=True)
class Share:
    worker: int
    name: str  # if they were invited
    tasks: int
    percent: int

    @property
    def label(self) -> str:
        return f"w{self.worker}"


@dataclass(frozen=True)
class Spread:
    """Of the tasks that are counted or held."""

    workers: int
    median_tasks: float
    busiest: list[Share]

    def __str__(self) -> str:
        if not self.workers:
            return ""
        first = self.busiest[0]
        return (
            f"{phrases.count(self.workers, 'worker')}, with a median of {self.median_tasks:g} "
            f"each; {first.label} did {phrases.count(first.tasks, 'task')} ({first.percent}%)"
        )


def of(campaign: Campaign) -> Spread:
    work = campaign.assignments.filter(state__in=[Assignment.State.COUNTED, Assignment.State.HELD])
    tasks = dict(work.values_list("worker").annotate(n=Count("*")).order_by("-n", "worker"))
    total = sum(tasks.values())
    most = [*tasks][:SHOWN]
    names = dict(Worker.objects.filter(pk__in=most).values_list("pk", "name"))
    busiest = [Share(pk, names[pk], tasks[pk], round(100 * tasks[pk] / total)) for pk in most]
    return Spread(len(tasks), median(tasks.values() or [0]), busiest)
