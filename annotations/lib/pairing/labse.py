"""Score pairs by matching each word to its nearest in the other sentence.

This is BERTScore's F measure (Zhang et al. 2020) with LaBSE (Feng et al. 2022) as the encoder.
The collection's own word translations get a say too, since they know its slang and misspellings.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from annotations.lib.pairing import Group, words
from annotations.lib.pairing.encoder import Encoder
from annotations.lib.progress import track

WORDS_SHARE = 1 / 3  # at most
FULL_AGREEMENT = 0.5  # a correlation
FEWEST_PIVOTS = 20

Weighted = tuple[np.ndarray, np.ndarray]  # unit vectors, and how much each counts


def score(groups: Sequence[Group], cache: Path, model: str) -> list[np.ndarray]:
    """Return for each group a matrix of scores from 0 to 1, a row for each left sentence."""
    sides = [{text for group in groups for text in group[side]} for side in (0, 1)]
    with Encoder(model, cache) as encoder:
        encoder.prepare(sides[0] | sides[1])
        uses = [
            Counter(p for t in texts for p in set(encoder[t].words.tolist())) for texts in sides
        ]

        def weighted(text: str, side: int) -> Weighted:
            embedding = encoder[text]
            vectors = embedding.vectors.astype(np.float32)
            counts = np.array([uses[side][word] for word in embedding.words.tolist()])
            rarity = np.sqrt(np.log1p(len(sides[side]) / counts))
            return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), rarity / rarity.sum()

        scores = []
        for left, right in track(groups, "Matching sentences", len(groups)):
            rows, columns = [weighted(t, 0) for t in left], [weighted(t, 1) for t in right]
            scores.append(np.array([[_match(a, b) for b in columns] for a in rows]))
    learnt = words.score(groups)
    share = WORDS_SHARE * _trust(scores, learnt)
    return [a + share * (b - a) for a, b in zip(scores, learnt, strict=True)]


def _trust(scores: list[np.ndarray], learnt: list[np.ndarray]) -> float:
    """From 0 to 1. A small or scattered collection teaches nothing, and the encoder shows it."""
    if len(scores) < FEWEST_PIVOTS:
        return 0
    a, b = (np.concatenate([matrix.ravel() for matrix in each]) for each in (scores, learnt))
    agreement = np.corrcoef(a, b)[0, 1] if a.std() and b.std() else 0
    return float(np.clip(agreement / FULL_AGREEMENT, 0, 1) ** 2)


def _match(a: Weighted, b: Weighted) -> float:
    likeness = np.clip(a[0] @ b[0].T, 1e-6, 1)
    found_a, found_b = likeness.max(axis=1) @ a[1], likeness.max(axis=0) @ b[1]
    return float(2 * found_a * found_b / (found_a + found_b))


def coverage_note(languages: Sequence[str], model: str) -> str:
    """Say which of the languages the model's card does not list; empty if it lists them all."""
    import langcodes
    from huggingface_hub import ModelCard

    folder = Path(model)
    try:
        listed = ModelCard.load(folder / "README.md" if folder.is_dir() else model).data.language
    except (OSError, ValueError):
        listed = None
    # YAML reads Norwegian's unquoted "no" as false.
    names = [listed] if isinstance(listed, str) else [name or "no" for name in listed or []]
    known = [name for name in names if langcodes.tag_is_valid(name)]
    if not known:
        return f"{model} does not say which languages it covers. Check a sample of the pairs."
    known += ["zh-Hant"] * ("zh" in known)  # a card's zh stands for both scripts
    missing = [tag for tag in languages if not langcodes.closest_supported_match(tag, known, 5)]
    if not missing:
        return ""
    return (
        f"{model} does not cover {' or '.join(missing)}, so its scores may be no better than "
        "chance. --pairing words learns any language from the collection itself."
    )
