"""Outside its own module and the settings, no code spells the name of a kind or a recruiter."""

import ast
import re
from pathlib import Path

import pytest
from django.conf import settings

ROOT = Path(__file__).parent.parent
PLUGINS = settings.KINDS | settings.RECRUITERS
# The registry, stored history, and the studies that choose which kinds to publish.
FREE = (
    "crowd/settings.py",
    "annotations/migrations/",
    "annotations/demo/",
    "annotations/reports/studies/plans.py",
)
# A plug-in's further modules.
OWN = {"rate": "annotations/kinds/pair_controls.py", "mturk": "mturk/"}
# The same word in another sense: the key of an answer's value, and an icon.
OTHER_SENSE = {
    "grade": (
        "annotations/kinds/captions.py",
        "annotations/lib/controls.py",
        "annotations/lib/judgements.py",
        "annotations/lib/rating_files.py",
        "annotations/lib/statistics/grade.py",
    ),
    "translate": ("annotations/admin/installation/languages.py",),
}
# These word the next step for a person, as in operation("publish_hits", task="translate").
ADVICE = {"give", "operation", "option", "run"}
# In a template's tags, and in a script's comparisons.
TAG = re.compile(r"\{%.*?%\}|\{\{.*?\}\}|[=!]==? *[\"']\w+[\"'](?= *[)&|?;])", re.DOTALL)


def strings(node):
    if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in ADVICE:
        return
    if isinstance(node, ast.Constant):
        yield node.value
    for child in ast.iter_child_nodes(node):
        yield from strings(child)


def names_in(path, text):
    if path.endswith(".py"):
        found = set(strings(ast.parse(text)))
    else:
        found = set(re.findall(r"[\"'](\w+)[\"']", " ".join(TAG.findall(text))))
    return {name for name in found & PLUGINS.keys() if not path.startswith(allowed(name))}


def allowed(name):
    module = PLUGINS[name].rpartition(".")[0].replace(".", "/") + ".py"
    return (*FREE, module, OWN.get(name, module), *OTHER_SENSE.get(name, ()))


def test_no_other_file_names_a_plugin():
    files = {
        path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
        for folder in ("annotations", "crowd", "mturk", "templates")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".html", ".js", ".md")
    }
    assert "annotations/kinds/rate.py" in files
    assert {path: names for path, text in files.items() if (names := names_in(path, text))} == {}


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        ("annotations/a.py", "rows.filter(kind__in=['rate', 'grade'])", {"rate", "grade"}),
        ("annotations/kinds/rate.py", "name = 'rate'; kind == 'describe'", {"describe"}),
        ("templates/a.html", '{% if worker.recruiter == "link" %}', {"link"}),
        ("templates/a.html", '<a class="link">', set()),
        ("templates/a.js", 'if (task.value === "compare") show();', {"compare"}),
    ],
)
def test_the_scan_finds_a_name(path, text, names):
    assert names_in(path, text) == names
