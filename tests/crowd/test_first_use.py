import json
import os
import sqlite3
import subprocess

import pytest

from tests.processes import MANAGE


def crowd_in(folder, *words, **settings):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("CROWD_", "DATABASE"))}
    return subprocess.Popen(
        [*MANAGE, *words], cwd=folder, env=inherited | settings, stderr=subprocess.PIPE, text=True
    )


def test_two_first_commands_create_one_private_installation(tmp_path):
    home = tmp_path / "new" / "home"
    (tmp_path / ".env").write_text(f"CROWD_HOME={home}\n")
    for process in [crowd_in(tmp_path, "status") for _ in range(2)]:
        assert "import_pivots" in process.communicate()[1]
        assert process.returncode == 0
    assert (home / "secret_key").stat().st_mode & 0o077 == 0
    mode = sqlite3.connect(home / "crowd.sqlite3").execute("PRAGMA journal_mode").fetchone()
    assert mode == ("wal",)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("CROWD_PUBLIC_URL", "example.org", "must look like"),
        ("CROWD_PROXIES", "yes", "whole number"),
        ("DATABASE_URL", "mysql://127.0.0.1/crowd", "postgres://"),
        ("DATABASE_URL", "postgres://127.0.0.1:1/crowd", "The database failed"),
    ],
)
def test_a_bad_setting_is_named_without_a_traceback(tmp_path, name, value, message):
    process = crowd_in(tmp_path, "status", CROWD_HOME=str(tmp_path), **{name: value})
    error = process.communicate()[1]
    assert (process.returncode, message in error, "Traceback" in error) == (1, True, False)


def test_output_is_utf8_whatever_the_locale(tmp_path):
    (tmp_path / "hi.tsv").write_text("a.gif\tएक गेंद उछल रही है\n")
    words = [*MANAGE, "check_sentences", "hi.tsv", "--lang", "hi", "--json"]
    settings = {"CROWD_HOME": str(tmp_path), "PYTHONIOENCODING": "cp1252"}
    out = subprocess.check_output(words, cwd=tmp_path, env=settings)
    assert json.loads(out)["refused"] == 0
