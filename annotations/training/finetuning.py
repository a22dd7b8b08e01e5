"""Fine-tune a translation model for each cell, once, and score it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from transformers import DataCollatorForSeq2Seq, EarlyStoppingCallback, set_seed

from annotations.lib.progress import track
from annotations.lib.writing.rows import batches
from annotations.training import folders, loop, metrics
from annotations.training.cache import identity
from annotations.training.cells import Cell, Texts
from annotations.training.recipes import FineTuning
from annotations.training.translator import BATCH, Translator


def run(cells: Sequence[Cell], recipe: FineTuning, root: Path) -> Iterator[dict[str, Any]]:
    """Each cell's outcome. A cell is known by its data and settings, whatever it is called."""
    loop.quiet()
    for number, cell in enumerate(cells, 1):
        key = folders.fingerprint(
            asdict(recipe), identity(recipe.model), cell._replace(condition="")
        )
        folder = root / key
        with folders.held(folder):
            outcome = folders.load(folder / "outcome.json")
            if outcome is None:
                outcome = _evaluate(cell, recipe, folder, f"{number}/{len(cells)} {cell}")
                folders.save(folder / "outcome.json", outcome)
            loop.discard_checkpoints(folder)
        where = {"source": cell.source, "target": cell.target, "condition": cell.condition}
        yield where | {"size": len(cell.train), "folder": key} | outcome


def _evaluate(cell: Cell, recipe: FineTuning, folder: Path, label: str) -> dict[str, Any]:
    set_seed(recipe.seed)
    translator = Translator(recipe.model, cell.source, cell.target, recipe.dropout)
    sources, targets = zip(*next(iter(cell.tests.values())), strict=True)
    translator.check(sources, cell.source)
    translator.check(targets, cell.target)
    history = []
    if cell.train:
        history = loop.fit(
            translator.model,
            translator.rows(cell.train),
            translator.rows(cell.dev),
            DataCollatorForSeq2Seq(translator.tokenizer, translator.model),
            folder,
            label,
            batch=recipe.batch,
            callbacks=[EarlyStoppingCallback(recipe.patience)],
            learning_rate=recipe.learning_rate,
            lr_scheduler_type="constant",
            num_train_epochs=recipe.epochs,
            eval_strategy="epoch",
            save_strategy="epoch",
            seed=recipe.seed,
        )
    tests, written = {}, {}
    for name, pairs in cell.tests.items():
        texts = _translate(translator, pairs, recipe.beams, f"{label}, test {name}")
        scores = metrics.bleu_and_chrf(texts, [[target] for _, target in pairs])
        tests[name] = {"n": len(pairs)} | {key: score._asdict() for key, score in scores.items()}
        written[name] = [[*pair, text] for pair, text in zip(pairs, texts, strict=True)]
    folders.save(folder / "translations.json", written)
    return {"dev": history, "tests": tests}


def _translate(translator: Translator, pairs: Texts, beams: int, label: str) -> list[str]:
    groups = list(batches(sorted(dict(pairs), key=len), BATCH))
    known: dict[str, str] = {}
    for group in track(groups, label, len(groups)):
        known.update(zip(group, translator.translate(group, beams), strict=True))
    return [known[source] for source, _ in pairs]
