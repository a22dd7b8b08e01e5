"""A release: data files, a dataset card, and a manifest from which it can be built again."""

import hashlib
import json
import platform
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Max

from annotations.corpora import cards, frozen, speech
from annotations.corpora.formats import Parts, as_jsonl, version
from annotations.corpora.pairs import Pairs
from annotations.corpora.speech_exports import AUDIO, CARD, MANIFEST, TABLES, Folder
from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.reading import source
from annotations.lib.writing.binary import Files
from annotations.lib.writing.output import write_files
from annotations.models import Collection, Sentence
from annotations.models.fields import new_code

PACKAGES = ("pivotcrowd", "django", "anyascii", "numpy", "regex")


@dataclass(frozen=True)
class About:
    """What only the owner can say about an export."""

    license: str = ""
    pivot_terms: str = ""
    ratings: list[str] = field(default_factory=list)
    writers: bool = False
    speakers_apart: bool = False
    salt: str = ""  # of the writers' pseudonyms

    def salted(self) -> "About":
        """Each export gets its own pseudonyms. Only its manifest brings them back."""
        return replace(self, salt=new_code()) if self.writers and not self.salt else self


def files(
    pairs: Pairs,
    about: About,
    *,
    method: bool = True,
    tags: tuple[str, str] | None = None,
    voices: dict[str, Any] | None = None,
) -> Files:
    """Releases of 0.2.0 are rebuilt as they were: with no `method` column, and their own tags.

    `voices` is the manifest's "speech", when a release is built again.
    """
    collection = pairs.collection
    corpus = pairs.corpus if isinstance(pairs, frozen.Frozen) else None
    if corpus and not corpus.recipe:
        raise Refused(f"{corpus} was imported, so no card can describe it. Choose another format.")
    if not corpus and not pairs.recipe.last_sentence:
        # Sentences that arrive later must not change what the manifest builds.
        last = Sentence.objects.filter(
            pivot__collection=collection, language__in=pairs.recipe.languages
        ).aggregate(last=Max("pk"))["last"]
        pairs.recipe = replace(pairs.recipe, last_sentence=last)
    voices = _voices(pairs, about) if voices is None else voices
    parts = Parts(pairs, about.salt, may_be_empty=bool(voices))
    spoken = _spoken(pairs, parts, about, voices)
    parts.languages = tags or parts.languages
    names = {part: f"data/{part[1]}/{part[0]}.jsonl" for part in parts.counts}

    def data(part: tuple[str, str]) -> Iterator[bytes]:
        return as_jsonl(parts.languages, parts.spool.rows(part), parts.writers, method)

    said = about.license, about.pivot_terms, about.ratings
    if parts.counts:
        totals = [folder.totals() for folder in spoken]
        card = cards.write(pairs, parts, names, method, *said, totals).encode()
    elif spoken:  # Nothing has been transcribed, so the recordings are the whole release.
        card = spoken[0].card(*said[:2], under=spoken[0].prefix)
    else:
        raise Refused(f"There is nothing to write. {pairs.summary()}")
    tables = {name: table for folder in spoken for name, table in folder.tables.items()}
    tables |= {folder.prefix + CARD: folder.card(*said[:2]) for folder in spoken}
    listed = {
        name: {"pairs": parts.counts[part], "sha256": _checksum(data(part))}
        for part, name in names.items()
    }
    listed |= {name: {"sha256": _checksum([table])} for name, table in tables.items()}
    labse = pairs.recipe.pairing == "labse"
    manifest = {
        "collection": collection.name,
        "corpus": corpus and corpus.name,
        "recipe": asdict(pairs.recipe) | {"languages": parts.languages},
        "seeds": {
            "pairing": pairs.recipe.seed,
            "collection": collection.seed,
            "campaigns": dict(collection.campaigns.order_by("pk").values_list("name", "seed")),
        },
        "versions": {
            **{package: version(package) for package in PACKAGES},
            **({"pairing_model": _pairing_model()} if labse else {}),
            "python": platform.python_version(),
            "unicode": unicodedata.unidata_version,
        },
        "has_method": method,
        "speech": voices,
        "card": asdict(about),
        "files": listed | {CARD: {"sha256": _checksum([card])}},
    }
    text = json.dumps(manifest, ensure_ascii=False, indent=2) + "\n"
    return [
        *((name, data(part)) for part, name in names.items()),
        *(file for folder in spoken for file in folder.audio()),
        *((name, [table]) for name, table in tables.items()),
        (CARD, [card]),
        (MANIFEST, [text.encode()]),
    ]


def _voices(pairs: Pairs, about: About) -> dict[str, Any]:
    """What fixes a release's recordings and their speakers' pseudonyms; empty if it has none."""
    spoken = (speech.of(pairs.collection, tag) for tag in pairs.recipe.languages)
    if last := max(each.aggregate(last=Max("answer", default=0))["last"] for each in spoken):
        return {"last_answer": last, "salt": about.salt or new_code()}
    if about.speakers_apart:
        raise Refused("This release has no recordings.", field="speakers_apart")
    return {}


def _spoken(pairs: Pairs, parts: Parts, about: About, voices: dict[str, Any]) -> list[Folder]:
    """A folder for each language, since `datasets` reads one folder as text or as audio."""
    how: dict[str, Any] = {
        "speakers_apart": about.speakers_apart,
        "last_answer": voices.get("last_answer"),
    }
    found = [speech.Speech(pairs, tag, parts, **how) for tag in parts.languages if voices]
    pairs.notes = [each.summary() for each in found if each.clips]
    return [
        Folder(each, voices["salt"], f"speech/{each.language}/") for each in found if each.clips
    ]


def save(release: Files, folder: Path) -> list[Path]:
    """Replace an earlier release in the folder, but nothing that a person wrote or edited."""
    release = list(release)
    manifest, earlier = _read(folder / MANIFEST) if (folder / MANIFEST).is_file() else ({}, {})
    if "recipe" in manifest and "recipe" not in json.loads(b"".join(dict(release)[MANIFEST])):
        raise Refused(f"{folder} holds a release. Choose another {option('output')}.")
    written_by_us = [CARD, "data/*/*.jsonl", f"speech/*/{CARD}"]
    written_by_us += [f"{place}{table}" for place in ("", "*/", "speech/**/") for table in TABLES]
    ours = {
        path
        for path in (path for pattern in written_by_us for path in folder.glob(pattern))
        if path.is_file()
        and earlier.get(path.relative_to(folder).as_posix()) == _checksum([path.read_bytes()])
    }
    # So that an erased voice does not stay behind in a folder that is exported to again.
    ours |= {file for path in ours if path.name in TABLES for file in path.parent.glob(AUDIO)}
    paths = {folder / name for name, _ in release if name != MANIFEST}
    if foreign := sorted(path for path in paths - ours if path.exists()):
        raise Refused(
            f"{foreign[0]} is not as an export left it, and would be lost. Move it, or choose "
            f"another {option('output')}."
        )
    written = write_files(release, folder)
    for stale in ours - paths:
        stale.unlink()
    return written


def check(file: Path, output: Path | None = None) -> str:
    return f"Rebuilt {rebuild(file, output):,} pairs. Every data file has the manifest's checksum."


def rebuild(path: Path, folder: Path | None) -> int:
    """Build what a manifest describes, and return its number of pairs. Refuse any difference."""
    path = path / MANIFEST if path.is_dir() else path
    manifest, expected = _read(path)
    try:
        recipe = frozen.stored_recipe(manifest["recipe"])
        about, name = About(**manifest["card"]), manifest["collection"]
        voices = dict(manifest.get("speech") or {})
        voices = voices and {"last_answer": int(voices["last_answer"]), "salt": str(voices["salt"])}
    except (KeyError, TypeError, ValueError):
        raise _not_a_manifest(path) from None
    if corpus := manifest.get("corpus"):
        pairs: Pairs = frozen.Frozen(frozen.named(corpus), recipe.split, recipe.pivot)
    else:
        pairs = Pairs(Collection.objects.named(name), recipe)
    method, tags = bool(manifest.get("has_method")), tuple(manifest["recipe"]["languages"])
    release = list(files(pairs, about, method=method, tags=tags, voices=voices))
    built = json.loads(b"".join(dict(release)[MANIFEST]))["files"]
    found = {name: entry["sha256"] for name, entry in built.items()}
    # The card may differ: it quotes ratings and pay as they stand today.
    differing = {name for name, _ in found.items() ^ expected.items()}
    if changed := sorted(name for name in differing if not name.endswith(CARD)):
        raise Refused(
            f"{', '.join(changed)} would differ from the manifest. Since that release, sentences "
            "were reviewed, corrected or erased, pivots changed roles, or this is another database "
            "or version. Export a new release."
        )
    if folder:
        save(release, folder)
    return sum(entry.get("pairs", 0) for entry in built.values())


def _pairing_model() -> str:
    """Its name, without the path to a local copy."""
    model = settings.PAIRING_MODEL
    return Path(model).name if Path(model).exists() else model


def _read(path: Path) -> tuple[dict[str, Any], dict[str, str]]:
    """A manifest, and its checksums by file."""
    try:
        manifest = json.loads(source.load(path))
        return manifest, {name: str(entry["sha256"]) for name, entry in manifest["files"].items()}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise _not_a_manifest(path) from None


def _not_a_manifest(path: Path) -> Refused:
    return Refused(
        f"{path.name} is not a release manifest that this version reads. Check the file."
    )


def _checksum(chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()
