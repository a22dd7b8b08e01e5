"""One repeatable round of housekeeping. sync_hits, Celery beat and `serve` all call it."""

from collections import Counter

from annotations.actions import leases, rescreening, review
from annotations.models import Assignment


def sync() -> Counter[str]:
    """Return how many of each thing were done."""
    done: Counter[str] = Counter()
    done["leases or grace periods ended"] = leases.expire_due(Assignment.objects.all())
    done["held assignments paid"] = review.pay_held()
    done["lucky passes held"] = rescreening.hold_lucky_passes()
    rescreening.learn_spelling()
    return +done
