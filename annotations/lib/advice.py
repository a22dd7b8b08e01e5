"""Actions advise in the terminal's words. Pages and the API name their own buttons and fields."""

import re
from collections.abc import Callable

# A command's page, and its route if it has one.
COMMANDS = {
    "import_pivots": ("Upload pivots", "imports/pivots/"),
    "import_sentences": ("Import sentences", "imports/sentences/"),
    "import_ratings": ("Import ratings", "imports/ratings/"),
    "import_controls": ("Import controls", "imports/controls/"),
    "import_corpus": ("Import a baseline", "imports/corpus/"),
    "select_pivots": ("Select pivots", "collections/ID/select/"),
    "export_pivots": ("Pivots", "collections/ID/ranking/"),
    "fetch_media": ("Prepare media", "collections/ID/prepare-media/"),
    "extract_frames": ("Prepare media", "collections/ID/prepare-media/"),
    "publish_hits": ("New campaign", "collections/ID/publish/"),
    "sync_hits": ("Sync now", "jobs/sync/"),
    "close_hits": ("Close", "campaigns/ID/change/"),
    "change_campaign": ("Budget", "campaigns/ID/change/"),
    "review_work": ("Review", "assignments/"),
    "invite_workers": ("Invite", "workers/invite/"),
    "confirm_workers": ("Confirm", "workers/ID/confirm/"),
    "export_payouts": ("Payouts", "payouts/export/"),
    "resend_bonus": ("Send again", "payments/ID/resend/"),
    "settle_submission": ("Pay or Reject", "submissions/ID/settle/"),
    "translate_pages": ("Languages", ""),
    "evaluate_mt": ("Evaluate MT", ""),
    "train_captioner": ("Train a captioner", ""),
    "generate_captions": ("Generate captions", ""),
    "score_captions": ("Score captions", ""),
}
LABELS = {"lang": "language", "via": "recruiter", "task": "kind of task", "pivot": "shown as"}
TERM = re.compile(
    r"`[^`]*`"  # meant for a terminal wherever it is read, as `serve --host` is
    rf"|\b(?P<run>[Rr]un )?(?P<command>{'|'.join(COMMANDS)})\b(?P<dry> --dry-run| --details)?"
    r"|(?<![\w-])--(?P<flag>[a-z]+(?:-[a-z]+)*)"
)
# A command with its flags, which read as a list once they have other names.
CALL = re.compile(rf"\b(?:{'|'.join(COMMANDS)})(?: --(?!dry-run|details)[a-z-]+(?: \w[\w-]*)?)+")


def for_page(message: str) -> str:
    return _reword(
        message,
        lambda command, _: f"“{COMMANDS[command][0]}”",
        lambda flag: f"“{LABELS.get(flag, flag).replace('-', ' ')}”",
    )


def for_api(message: str) -> str:
    def route(command: str, dry: bool) -> str:
        path = "collections/ID/plan/" if dry else COMMANDS[command][1]
        return f"`/api/{path}`" if path else f"`crowd {command}`"

    return _reword(message, route, lambda flag: f"`{flag.replace('-', '_')}`")


def _reword(message: str, command: Callable[[str, bool], str], flag: Callable[[str], str]) -> str:
    def replace(found: re.Match[str]) -> str:
        if found["command"]:
            verb = {"Run ": "Use ", "run ": "use "}.get(found["run"], "")
            return verb + command(found["command"], found["dry"] == " --dry-run")
        return flag(found["flag"]) if found["flag"] else found[0]

    return TERM.sub(replace, CALL.sub(lambda call: call[0].replace(" --", ", --"), message))
