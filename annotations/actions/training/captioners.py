"""Train a captioner, and caption pivots with it. `say` hears of things as they happen."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings

from annotations.actions.content import systems
from annotations.actions.training.evaluations import reconnect
from annotations.corpora import captioning
from annotations.lib.advice import operation, option
from annotations.lib.errors import Refused
from annotations.lib.reading import Options, keys, read_captions
from annotations.lib.reading.folders import media_in
from annotations.lib.reading.source import read_lines
from annotations.lib.statistics import phrases
from annotations.lib.text import clean
from annotations.models import Collection
from annotations.training import captions, examples, extra, records
from annotations.training.captions import Prompt
from annotations.training.recipes import BEAMS, SIZES, Captioning, Vision, overridden

Say = Callable[[str], None]


def train(
    output: Path,
    say: Say,
    *,
    reading: dict[str, Any],
    files: Sequence[Path] = (),
    collection: str = "",
    lang: Sequence[str] = (),
    pivot_lang: str = "",
    approach: str = "plugs",
    mode: str = "caption",
    size: str = "small",
    translator: str = "",
    seed: int = 0,
    media: Path | None = None,
    pivot_list: Path | None = None,
    dev: Sequence[Path] = (),
    dev_pivot_list: Path | None = None,
    **changes: Any,
) -> None:
    """`changes` are to the Size and the Vision."""
    extra.require(*extra.MODELS)
    how, source = Options(**reading), None if files else Collection.objects.named(collection)
    recipe = Captioning(
        list(dict.fromkeys(lang)),
        approach,
        mode,
        pivot_lang or (source.language if source else "en"),
        overridden(SIZES[size].lasting(changes.get("steps", SIZES[size].steps)), changes),
        overridden(Vision(), changes),
        translator,
        seed,
    )
    rows = (
        captioning.examples(source, recipe)
        if source
        else examples.read(files, recipe, how, pivot_list)
    )
    if dev:
        rows += [
            row._replace(split="dev") for row in examples.read(dev, recipe, how, dev_pivot_list)
        ]
    pictures: dict[str, Path] = {}
    if recipe.reads_image:
        pivots = dict.fromkeys(row.pivot for row in rows)
        pictures = _media_for(pivots, media) if media else _stored_media(collection)
        if missing := len(pivots.keys() - pictures.keys()):
            say(f"Leaving out {missing:,} of {len(pivots):,} pivots, which have no media here.")
        rows = [row for row in rows if row.pivot in pictures]

    from annotations.training import captioner

    record = captioner.train(rows, pictures, recipe, output, _cache())
    best = min(record["dev"], key=lambda entry: entry["loss"])
    say(
        f"{output} holds the model, trained on {record['examples']:,} examples. Its dev loss is "
        f"{best['loss']:.3f}, at step {best['step']:,}. Next: {operation('generate_captions')}."
    )


def generate(
    model: Path,
    say: Say,
    keep: Callable[[Iterable[bytes]], object],
    *,
    collection: str = "",
    lang: Sequence[str] = (),
    split: str = "",
    system: str = "",
    limit: int | None = None,
    translator: str = "",
    beams: int = BEAMS,
    media: Path | None = None,
    source: Path | None = None,
    **how: Any,
) -> None:
    """`keep` is given the captions as CSV first, so that a refused `system` does not lose them."""
    extra.require(*extra.MODELS)
    recipe = records.recipe_of(model)
    into = Collection.objects.named(collection) if system else None
    if recipe.reads_text != bool(source):
        advice = "Give its text with" if recipe.reads_text else "Leave out"
        raise Refused(
            f"This model was trained in the {recipe.mode} mode. {advice} {option('source')}."
        )
    if source:
        prompts = _texts(recipe, source, media, system, **how)
    else:
        files = (
            media_in(media)[0]
            if media
            else _collected(Collection.objects.named(collection), split, say)
        )
        if not files:
            raise Refused(f"{media} holds no pictures or clips.", field="media")
        prompts = [Prompt(key, Path(path)) for key, path in files.items()]

    from annotations.training import generation

    rows = generation.generate(
        model,
        prompts[:limit],
        _cache(),
        languages=list(dict.fromkeys(lang)),
        translator_name=translator,
        beams=beams,
    )
    keep(captions.chunks(rows))
    say(f"Wrote {phrases.count(len(rows), 'caption')}.")
    if repaired := sum(row.repaired for row in rows):
        say(f"In {repaired:,} the model left out its separator, and was given it.")
    if into:
        reconnect()
        stabilizers = recipe.pivot_language if recipe.approach == "plugs" else None
        for (name, tag), size in systems.load(into, rows, system, stabilizers).items():
            say(f"Loaded {size:,} as the system {name}, in {tag}.")


def _texts(
    recipe: Captioning,
    source: Path,
    folder: Path | None,
    system: str,
    reading: dict[str, Any],
    pivot_list: Path | None = None,
) -> list[Prompt]:
    tag, how = recipe.pivot_language, Options(**reading)
    if not (recipe.reads_image or pivot_list):
        if system:
            raise Refused(
                f"A system's captions need pivots. Name each line's with {option('pivot_list')}."
            )
        lines = read_lines(source, how.encoding)[0]
        return [Prompt(str(n), None, clean(line, tag)) for n, line in enumerate(lines, 1)]
    texts: dict[str, str] = {}
    for row in read_captions(source, how, language=tag, pivots=pivot_list):
        texts.setdefault(row.pivot, clean(row.text, tag))
    if recipe.reads_image and not folder:
        raise Refused(f"This model also reads images. Give their folder with {option('media')}.")
    files = _media_for(texts, folder) if recipe.reads_image and folder else {}
    return [Prompt(key, files.get(key), text) for key, text in texts.items()]


def _collected(collection: Collection, split: str, say: Say) -> dict[str, Path]:
    split = split or ("heldout" if collection.scenes("heldout").exists() else "train")
    files, all_of_them = captioning.media(collection, split), collection.scenes(split).count()
    say(f"{len(files):,} of the {all_of_them:,} {split} pivots have their media here.")
    if split == "train":
        say(
            "A model that was trained on these will look better than it is. For a fair test, use "
            f"{operation('select_pivots')} with {option('hold_out')} before training."
        )
    return files


def _stored_media(collection: str) -> dict[str, Path]:
    if not Collection.objects.exists():
        raise Refused(
            f"Give the images' folder with {option('media')}, or use {option('mode', 'mt')} for "
            "text alone."
        )
    return captioning.media(Collection.objects.named(collection))


def _media_for(pivots: Iterable[str], folder: Path) -> dict[str, Path]:
    """Each pivot's file in the folder, matched as an import of pivots does."""
    wanted, files = dict.fromkeys(pivots), media_in(folder)[0]
    found = keys.match(wanted, files, any_folder=True)
    if missing := [pivot for pivot in wanted if pivot not in found]:
        raise Refused(
            f"{folder} has no file, or no single file, for {len(missing):,} of {len(wanted):,} "
            f"pivots, such as {missing[0][:100]!r}. Add their files or remove their rows."
        )
    return {pivot: Path(files[name]) for pivot, name in found.items()}


def _cache() -> Path:
    return settings.CROWD_HOME / "training" / "cache"
