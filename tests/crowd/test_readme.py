import io
import json
import re
import shlex

from annotations.models import Campaign
from tests import builders
from tests.data import ROOT


def test_the_readmes_first_commands_give_a_corpus(crowd, tmp_path, monkeypatch):
    builders.catalogue(tmp_path / "gifs", 5).rename(tmp_path / "tgif.tsv")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    for line in re.findall(r"^python manage.py (.*)", (ROOT / "README.md").read_text(), re.M):
        words = shlex.split(line, comments=True)
        if words == ["serve"]:
            builders.fill(Campaign.objects.get())
        else:
            crowd(*words)
    pairs = map(json.loads, (tmp_path / "ta-en.jsonl").read_text().splitlines())
    assert [list(pair["translation"]) for pair in pairs] == [["ta", "en"]] * 5
