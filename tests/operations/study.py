"""Write today's database and backup into earlier/, with a row in every table.

    python -m tests.operations.study

Run it when releasing, and leave earlier releases' files as they are. All text is model-written.
"""

import gzip
import json
import os
import shutil
import tempfile
import tomllib
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import django

from tests.data import ROOT

EARLIER = Path(__file__).parent / "earlier"
PASSWORD = "a made-up password"


def build(folder):
    """Return a worker's link. The product's actions make what they can without a marketplace."""
    from django.apps import apps
    from django.contrib.auth.models import Group, Permission
    from django.utils import timezone

    from annotations.actions.content import ratings, sentences
    from annotations.actions.corpora import freezing
    from annotations.actions.installation import (
        accounts,
        own_files,
        tokens,
        translations,  # fmt: skip
    )
    from annotations.actions.money import bonuses, payees, payout_sheets, payouts
    from annotations.actions.work import leases, review
    from annotations.corpora.recipes import Recipe
    from annotations.jobs import queue
    from annotations.models import Sentence
    from annotations.models.roles import Role
    from annotations.recruiters import link
    from annotations.reports.installation import page_texts
    from tests import builders, raters

    def add(label, **fields):
        return apps.get_model(label).objects.create(**fields)

    collection = builders.collection(folder / "gifs", 6)
    campaign = builders.publish(collection, per_task=2, redundancy=2, reward="0.12", budget="9")
    asha = builders.worker("Asha")
    payees.set_payee(asha, "asha@example.org")
    work = builders.complete(campaign, asha)
    sentences.correct(Sentence.objects.last(), builders.sentence("hi"), actor="ann")
    bonuses.pay(campaign, worker=asha, amount=Decimal("0.07"), reason="Careful work.", actor="ann")
    payouts.mark_sheet(payout_sheets.make(actor="ann"), actor="ann")
    review.reject(builders.complete(campaign), actor="ann", reason="These describe other GIFs.")
    builders.complete(campaign)
    leases.take(campaign, builders.worker())
    freezing.freeze(collection, Recipe(("hi", "en")), "first", actor="ann")
    raters.complete(raters.study("rate", collection, folder))
    (folder / "ratings.csv").write_text("item,rater,score\na,r1,4\na,r2,5\nb,r1,1\nb,r2,2\n")
    ratings.import_ratings(folder / "ratings.csv", kind="rate", name="pilot", actor="ann")

    owner = accounts.create("ann", PASSWORD, Role.OWNER, actor="command")
    accounts.create("ravi", PASSWORD, Role.REVIEWER, actor="ann")
    owner.user_permissions.add(Permission.objects.first())
    Group.objects.get().permissions.add(Permission.objects.first())
    tokens.issue(owner, "script", actor="ann")
    tokens.check("wrong", "192.0.2.1")
    queue.start("Sync", "sync_hits", actor="ann")
    queue.run_queued()
    translations.save("hi", {page_texts.phrases("hi")[0].key: "नमस्ते"}, actor="ann")
    own_files.store("languages/sw.toml", b"minutes = 7\n")

    market = builders.publish(collection, "ta", per_task=3, reward="0.30")
    market.recruiter, market.state = "mturk", "closed"
    market.save()
    posting = add("annotations.Posting", campaign=market, task=market.tasks.first())
    add("annotations.Submission", posting=posting, remote_id="3MADEUP", status="returned")
    add("annotations.Arrival", posting=posting, receipt="0" * 32, answers=[{"value": None}])
    add("annotations.Refusal", campaign=market, message="The balance is too low.", calls=2)
    add("annotations.LanguageResult", worker=asha, language="hi", attempt=1, passed=True)
    add("annotations.Consent", worker=asha, campaign=campaign, text="I agree.")
    add("annotations.ProfileAnswer", worker=asha, question="age", value="18–29")
    add("annotations.Fingerprint", key=-(2**63), assignment=work)
    add("annotations.Checkpoint", seen="made-up")
    profile = {"language": "sw", "sentences": 3, "bits": bytes(range(256)), "usual": 1 / 3}
    add("annotations.SpellingProfile", collection=collection, **profile)
    later = timezone.now() + timedelta(days=1)
    attempt = add("axes.AccessAttempt", ip_address="192.0.2.1", failures_since_start=1)
    add("axes.AccessAttemptExpiration", access_attempt=attempt, expires_at=later)
    add("axes.AccessLog", username="ann", ip_address="2001:db8::1")
    add("axes.AccessFailureLog", username="nobody")
    add("admin.LogEntry", user=owner, action_flag=1)
    add("sessions.Session", session_key="made-up", expire_date=later)
    models = apps.get_models(include_auto_created=True)
    empty = [model.__name__ for model in models if not model._base_manager.exists()]
    assert not empty, f"Give these tables a row: {empty}"
    return f"/w/{link.token(asha)}/"


def main():
    os.environ.pop("TEST_DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.core.management import call_command
    from django.db import connection

    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    shutil.rmtree(target := EARLIER / version, ignore_errors=True)
    target.mkdir(parents=True)
    call_command("migrate", verbosity=0)
    with tempfile.TemporaryDirectory() as folder:
        (target / "facts.json").write_text(json.dumps({"link": build(Path(folder))}) + "\n")
        call_command("check_data")
        call_command("backup", "--output", str(target / "backup.zip"))
        connection.cursor().execute("VACUUM INTO %s", [str(copy := Path(folder, "copy"))])
        (target / "crowd.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes()))


if __name__ == "__main__":
    main()
