"""Token embeddings from a pretrained multilingual encoder, each computed once and kept on disk."""

import hashlib
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import numpy as np

from annotations.lib.errors import Refused
from annotations.lib.progress import track
from annotations.lib.text import tokens

BATCH = 32
MOST_PIECES = 128
# Middle layers match words best and the last matches whole meanings, so they are averaged.
DEPTHS = (2 / 3, 5 / 6, 1)


def installed() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers"))


@dataclass(frozen=True)
class Embedding:
    pieces: np.ndarray  # the tokenizer's ids, without punctuation
    vectors: np.ndarray  # a row a piece, rounded to bytes


class Encoder:
    """Use in a `with` block. The model is loaded only if some sentence is not in the cache."""

    def __init__(self, model: str, cache: Path) -> None:
        self.model = model
        cache.mkdir(parents=True, exist_ok=True)
        self.path = cache / f"{hashlib.sha256(self._identity().encode()).hexdigest()[:16]}.sqlite3"

    def __enter__(self) -> Self:
        self.db = sqlite3.connect(self.path, timeout=120)
        self.db.execute(
            "CREATE TABLE IF NOT EXISTS embedding (digest PRIMARY KEY, pieces, vectors)"
        )
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def _identity(self) -> str:
        """A folder's weights can change under the same name."""
        folder = Path(self.model)
        files = sorted(folder.iterdir()) if folder.is_dir() else []
        return repr((self.model, DEPTHS, [(f.name, f.stat().st_mtime_ns) for f in files]))

    def prepare(self, texts: Iterable[str]) -> None:
        """Embed the texts that are new. Each batch is kept, so an interrupted run resumes."""
        query = "SELECT 1 FROM embedding WHERE digest = ?"
        new = [text for text in set(texts) if not self.db.execute(query, [_key(text)]).fetchone()]
        new.sort(key=lambda text: (len(text), text))  # so that a batch needs little padding
        starts = range(0, len(new), BATCH)
        for start in track(starts, "Embedding sentences", len(starts)):
            rows = self._embed(new[start : start + BATCH])
            with self.db:
                self.db.executemany("INSERT OR IGNORE INTO embedding VALUES (?, ?, ?)", rows)

    def __getitem__(self, text: str) -> Embedding:
        query = "SELECT pieces, vectors FROM embedding WHERE digest = ?"
        ids, vectors = self.db.execute(query, [_key(text)]).fetchone()
        pieces = np.frombuffer(ids, np.int32)
        return Embedding(pieces, np.frombuffer(vectors, np.int8).reshape(len(pieces), -1))

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        if not installed():
            raise Refused(
                "Pairing with labse needs PyTorch and Transformers. Install the labse extra "
                '(pip install ".[labse]" in the checkout), or use --pairing words.'
            )
        from transformers import AutoModel, AutoTokenizer

        try:
            return AutoTokenizer.from_pretrained(self.model), AutoModel.from_pretrained(self.model)
        except (OSError, ValueError) as error:
            raise Refused(
                f"The model {self.model} could not be loaded: {str(error).splitlines()[0]} "
                "Check CROWD_PAIRING_MODEL and the network, or use --pairing words."
            ) from error

    def _embed(self, texts: list[str]) -> list[tuple[bytes, bytes, bytes]]:
        tokenizer, model = self._loaded
        import torch

        batch = tokenizer(
            texts, padding=True, truncation=True, max_length=MOST_PIECES, return_tensors="pt"
        )
        with torch.inference_mode():
            layers = model(**batch, output_hidden_states=True).hidden_states
        chosen = torch.stack([layers[round(depth * (len(layers) - 1))] for depth in DEPTHS])
        mixed = torch.nn.functional.normalize(chosen.float(), dim=-1).sum(dim=0).numpy()
        rounded = np.round(mixed / np.abs(mixed).max(axis=-1, keepdims=True) * 127).astype(np.int8)
        markers = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        rows = []
        for text, ids, vectors in zip(texts, batch["input_ids"].numpy(), rounded, strict=True):
            pieces = zip(ids, tokenizer.convert_ids_to_tokens(ids), strict=True)
            # A text of punctuation alone is left with its start marker.
            kept = [n for n, (i, p) in enumerate(pieces) if i not in markers and tokens(p)] or [0]
            rows.append((_key(text), ids[kept].astype(np.int32).tobytes(), vectors[kept].tobytes()))
        return rows


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:16]
