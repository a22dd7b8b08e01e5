from typing import Any

from annotations.models import Event
from annotations.reports import evaluations
from annotations.training import folders


def save(name: str, results: dict[str, Any], *, actor: str) -> None:
    """Keep an MT evaluation's results so far. The event makes its page show the new ones."""
    folders.save(evaluations.path(name), results)
    reason = f"{name}: {len(results['cells'])} of {results['planned']} cells"
    Event.objects.create(actor=actor, action="evaluation.saved", reason=reason)
