"""How a message names an input or an operation, in the words of whoever will read it.

As with gettext, the interface says who is reading, and lower layers call these functions
while they build a message. Never call them at import time: nobody is reading yet.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

from annotations.lib.errors import Refused


class Operation(NamedTuple):
    """One that is not listed can only be done in a terminal."""

    label: str  # of its page or button
    page: str  # the name of the nearest admin page that needs no id
    route: str  # under /api/


OPERATIONS = {
    "import_pivots": Operation("Upload pivots", "upload", "imports/pivots/"),
    "import_sentences": Operation("Import sentences", "import", "imports/sentences/"),
    "import_ratings": Operation("Import ratings", "import", "imports/ratings/"),
    "import_controls": Operation("Import controls", "import", "imports/controls/"),
    "import_corpus": Operation("Import a baseline", "import", "imports/corpus/"),
    "import_dictionary": Operation("Import a dictionary", "import", "imports/dictionary/"),
    "select_pivots": Operation("Select pivots", "pivots", "collections/ID/select/"),
    "export_pivots": Operation("Pivots", "pivots", "collections/ID/ranking/"),
    "exclude_pivot": Operation("Exclude", "pivots", "pivots/ID/exclude/"),
    "fetch_media": Operation("Prepare media", "pivots", "collections/ID/prepare-media/"),
    "extract_frames": Operation("Prepare media", "pivots", "collections/ID/prepare-media/"),
    "publish_hits": Operation("New campaign", "new-campaign", "collections/ID/publish/"),
    "status": Operation("Campaigns", "campaigns", "campaigns/ID/progress/"),
    "sync_hits": Operation("Sync now", "index", "jobs/sync/"),
    "close_hits": Operation("Close", "campaigns", "campaigns/ID/change/"),
    "change_campaign": Operation("Campaigns", "campaigns", "campaigns/ID/change/"),
    "review_work": Operation("Review", "review", "assignments/"),
    "invite_workers": Operation("Invite", "workers", "workers/invite/"),
    "set_payee": Operation("Workers", "workers", "workers/ID/set-payee/"),
    "confirm_workers": Operation("Confirm", "workers", "workers/ID/confirm/"),
    "export_payouts": Operation("Payouts", "payouts", "payouts/export/"),
    "pay_bonus": Operation("Lift the pay", "campaigns", "campaigns/ID/pay-bonus/"),
    "resend_bonus": Operation("Send again", "campaigns", "payments/ID/resend/"),
    "settle_submission": Operation("Pay or Reject", "campaigns", "submissions/ID/settle/"),
    "export_corpus": Operation("Pairs", "pairs", "collections/ID/export/"),
    "export_recordings": Operation("Recordings", "recordings", "collections/ID/export-recordings/"),
    "record_instructions": Operation(
        "Read aloud", "campaigns", "campaigns/ID/record-instructions/"
    ),
    "translate_pages": Operation("Languages", "translations", ""),
    "evaluate_mt": Operation("Evaluate MT", "models", "models/evaluate-mt/"),
    "train_captioner": Operation("Train a captioner", "models", "models/train-captioner/"),
    "generate_captions": Operation("Generate captions", "models", "models/generate-captions/"),
    "score_captions": Operation("Score captions", "models", "models/score-captions/"),
}
# For a page that does not show the field.
LABELS = {"lang": "Language", "via": "Recruiter", "task": "Kind of task", "pivot": "Shown as"}
NOT_ON_PAGES = ("dry_run", "details")  # they always do both
MARK = "\x1f"
P = ParamSpec("P")
_WORDINGS: dict[str, Callable[..., Any]] = {}

_reader: ContextVar[tuple[str, Mapping[str, str]]] = ContextVar(
    "reader", default=("command", LABELS)
)


@contextmanager
def speaking_to(interface: str, labels: Mapping[str, str] = LABELS) -> Iterator[None]:
    """`interface` is command, page, api or later. `labels` are those of the page's form.

    A message for later is stored, and `worded` finishes it for whoever reads it then.
    """
    before = _reader.set((interface, {**LABELS, **labels}))
    try:
        yield
    finally:
        _reader.reset(before)


def _wording(function: Callable[P, str]) -> Callable[P, str]:
    """For later, keep the call itself between two marks."""

    @wraps(function)
    def word(*args: P.args, **inputs: P.kwargs) -> str:
        if _reader.get()[0] != "later":
            return function(*args, **inputs)
        return MARK + json.dumps([function.__name__, args, inputs], default=str) + MARK

    _WORDINGS[function.__name__] = word
    return word


def worded(stored: str) -> str:
    parts = stored.split(MARK)
    for at in range(1, len(parts), 2):
        with suppress(ValueError, TypeError, KeyError):  # a marketplace's text may hold the mark
            name, args, inputs = json.loads(parts[at])
            parts[at] = _WORDINGS[name](*args, **inputs)
    return "".join(parts)


def flag(name: str, value: object = None) -> str:
    spelt = name.replace("_", "-")
    if value is False:
        return f"--no-{spelt}"
    return f"--{spelt}" if value is None or value is True else f"--{spelt} {value}"


def in_terminal(name: str, /, *subjects: object, **inputs: object) -> str:
    """A command as it is typed, whoever is reading."""
    return " ".join([name, *map(str, subjects), *(flag(*each) for each in inputs.items())])


@_wording
def option(name: str, value: object = None) -> str:
    """A form's field as a flag, a label or a key, and perhaps the value to give it."""
    interface, labels = _reader.get()
    if interface == "command":
        return flag(name, value)
    name = "name" if name == "output" else name  # only a command chooses a path
    if interface == "api":
        shown = str(value).lower() if isinstance(value, bool) else value
        return f"`{name}`" if value is None else f"`{name}={shown}`"
    label = f"“{labels.get(name) or name.replace('_', ' ').capitalize()}”"
    if value is None or value is True:
        return label
    return f"{label} set to {'No' if value is False else value}"


@_wording
def give(name: str, value: object = None) -> str:
    """The start of a sentence that asks for an input."""
    interface = _reader.get()[0]
    if interface != "page":
        return f"{'Send' if interface == 'api' else 'Add'} {option(name, value)}"
    if value is None or value is True:
        return f"{'Tick' if value else 'Fill in'} {option(name)}"
    return f"Set {option(name)} to {'No' if value is False else value}"


@_wording
def operation(name: str, /, *subjects: object, **inputs: object) -> str:
    """An operation as a command, a page or a route. Only a command spells out its subjects."""
    interface, known = _reader.get()[0], OPERATIONS.get(name)
    if interface == "command":
        return in_terminal(name, *subjects, **inputs)
    if not known or (interface == "api" and not known.route):
        return f"`crowd {in_terminal(name, *subjects, **inputs)}`"
    if interface == "api":
        route = "collections/ID/plan/" if inputs.pop("dry_run", None) else known.route
        where = f"`/api/{route}`"
    else:
        where = f"“{known.label}”"
        inputs = {key: value for key, value in inputs.items() if key not in NOT_ON_PAGES}
    given = " and ".join(option(*each) for each in inputs.items())
    return f"{where} ({given})" if given else where


@_wording
def run(name: str, /, *subjects: object, **inputs: object) -> str:
    """The start of a sentence that asks for an operation."""
    verb = "Run" if _reader.get()[0] == "command" else "Use"
    return f"{verb} {operation(name, *subjects, **inputs)}"


def explain(refusal: Refused) -> str:
    """All of a refusal as text, for where it has no field to stand at and no link."""
    text = str(refusal)
    if refusal.field and option(refusal.field).rstrip("`") not in text:
        text = f"{option(refusal.field)}: {text}"
    return f"{text} Next: {operation(refusal.next)}." if refusal.next else text
