"""Phonetic typing: how many words come out right, in Chromium, and what it downloads."""

import csv
import gzip
import shutil
import unicodedata
from pathlib import Path
from typing import Any

from benchmarks import data
from benchmarks.bench import Bench, show

SETS = Path(__file__).resolve().parent.parent / "typed"
FILES = SETS.parent.parent / "templates/static/work/typing"
SCRIPTS = {"hi": "Deva", "ta": "Taml"}
ADDRESS = "http://127.0.0.1/"  # answered from FILES, with no server
# Each word follows the first spelling of the one before, as if the worker corrected nothing.
TYPE = """async ([language, script, sentences]) => {
  const { speller } = await import("/speller.js");
  const spell = speller(script, await (await fetch(`/${language}.json`)).json());
  return sentences.map((keys) => {
    let last = { words: [] };
    return keys.split(" ").map((word) => (last = spell(word, last.words[0])));
  });
}"""


def run(bench: Bench) -> None:
    if not shutil.which("chromium"):
        print("Left out: it needs Chromium.")
        return
    from playwright.sync_api import sync_playwright

    own = data.folder("typing")
    rows = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        open_speller(page)
        for language in SCRIPTS:
            paths = [*sorted(SETS.glob(f"{language}-*.tsv")), own and own / f"{language}.tsv"]
            for path in filter(lambda path: path and path.exists(), paths):
                rows.append({"sentences of": path.name, **score(page, language, read(path))})
    show(rows)
    show([{"language": tag, "download, kB": download(tag) / 1000} for tag in (*SCRIPTS, "other")])


def open_speller(page: Any) -> None:
    def answer(route: Any) -> None:
        name = route.request.url.removeprefix(ADDRESS)
        route.fulfill(**{"path": FILES / name} if name else {"content_type": "text/html"})

    page.route("**/*", answer)
    page.goto(ADDRESS)


def read(path: Path) -> list[dict[str, str]]:
    """The columns are `keys` and `sentence`, word for word."""
    text = unicodedata.normalize("NFC", path.read_text("utf-8"))
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def score(page: Any, language: str, rows: list[dict[str, str]]) -> dict[str, Any]:
    typed = page.evaluate(TYPE, [language, SCRIPTS[language], [row["keys"] for row in rows]])
    sentences = [
        [
            (got["words"][:1] == [word], word in got["words"], got["guess"])
            for word, got in zip(row["sentence"].split(), spelt, strict=True)
        ]
        for row, spelt in zip(rows, typed, strict=True)
    ]
    words = [word for sentence in sentences for word in sentence]
    return {
        "sentences": len(sentences),
        "words": len(words),
        "right first, %": _percent([first for first, _, _ in words]),
        "offered, %": _percent([offered for _, offered, _ in words]),
        "sentences right, %": _percent([all(word[0] for word in each) for each in sentences]),
        "wrong and marked, %": _percent([guess for first, _, guess in words if not first]),
        "right but marked, %": _percent([guess for first, _, guess in words if first]),
    }


def download(language: str) -> int:
    """In bytes, compressed as the server does it."""
    paths = [*FILES.glob("*.js"), FILES / "english.json", *FILES.glob(f"{language}.json")]
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in paths)


def _percent(flags: list[bool]) -> float | None:
    return 100 * sum(flags) / len(flags) if flags else None
