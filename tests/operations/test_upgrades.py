"""Each release's database and backup, opened by today's code. study.py writes them."""

import gzip
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
from django.contrib.auth.models import User

from annotations.models import Campaign, Sentence
from annotations.reports.installation import page_texts
from tests import builders
from tests.operations.installation import Installation
from tests.operations.study import EARLIER, PASSWORD

releases = pytest.mark.parametrize("release", sorted(EARLIER.iterdir()), ids=lambda path: path.name)
# Upgrading adds to these.
GROWING = ("django_migrations", "django_content_type", "auth_permission", "sqlite_sequence")


def rows(path):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: [dict(row) for row in database.execute(f"SELECT * FROM {name} ORDER BY rowid")]
            for (name,) in names
            if name not in GROWING
        }


@releases
def test_an_earlier_database_is_upgraded_with_every_cell_kept(release, tmp_path):
    """A migration that means to change stored values must say so here."""
    with zipfile.ZipFile(release / "backup.zip") as backup:
        backup.extractall(tmp_path, [name for name in backup.namelist() if "media/" in name])
    database = tmp_path / "crowd.sqlite3"
    database.write_bytes(gzip.decompress((release / "crowd.sqlite3.gz").read_bytes()))
    before = rows(database)
    assert "add up" in Installation(tmp_path).run("check_data", "--read-media")
    after = rows(database)
    del before["annotations_tally"]  # totals, which are now counted from the rows
    for job in before["annotations_job"]:
        job["name"] = {"annotations.actions.long_work.sync_now": "sync_hits"}[job.pop("function")]
    turns = {(row["worker_id"], row["campaign_id"]) for row in before["annotations_assignment"]}
    agreed = [(row["worker_id"], row["campaign_id"]) for row in after["annotations_consent"]]
    assert sorted(agreed) == sorted(turns)
    for table, old in before.items():
        assert old, table
        assert [{column: row[column] for column in old[0]} for row in after[table]] == old


@releases
def test_an_earlier_backup_is_restored_with_its_links_accounts_and_translations(
    release, transactional_db, new_home, crowd, client, settings
):
    crowd("restore", release / "backup.zip")
    assert "add up" in crowd("check_data", "--read-media")[0]
    settings.SECRET_KEY = (new_home / "secret_key").read_text()
    assert client.get(json.loads((release / "facts.json").read_text())["link"]).status_code == 200
    assert User.objects.get(username="ann").check_password(PASSWORD)
    assert "नमस्ते" in [phrase.text for phrase in page_texts.phrases("hi")]
    assert Sentence.objects.filter(revises__isnull=False).count() == 1
    builders.complete(Campaign.objects.get(kind="describe", language="hi"))
    assert "add up" in crowd("check_data")[0]
