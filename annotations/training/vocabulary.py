"""One BPE vocabulary for all languages, with a start token and a separator for each."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from annotations.training.recipes import VOCABULARY

PAD, END, UNKNOWN = range(3)
LONGEST = 120  # tokens of one sentence; the rest is cut off


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        tokenizer.encode_special_tokens = True  # a "<fr>" that someone typed is only text

    @classmethod
    def learn(cls, texts: Iterable[str], languages: Sequence[str]) -> Self:
        tokenizer = Tokenizer(models.BPE(unk_token="<unknown>"))
        # Not byte-level, whose pattern cuts Hindi and Tamil words at every vowel sign.
        steps = [pre_tokenizers.Metaspace(), pre_tokenizers.Punctuation()]
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps)
        tokenizer.decoder = decoders.Metaspace()
        reserved = ["<pad>", "<end>", "<unknown>"]
        reserved += [token for tag in languages for token in (f"<{tag}>", f"<start {tag}>")]
        trainer = trainers.BpeTrainer(
            vocab_size=VOCABULARY, special_tokens=reserved, show_progress=False
        )
        tokenizer.train_from_iterator(texts, trainer)
        return cls(tokenizer)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Tokenizer.from_file(str(folder / "tokenizer.json")))

    def save(self, folder: Path) -> None:
        self.tokenizer.save(str(folder / "tokenizer.json"))

    def __len__(self) -> int:
        return self.tokenizer.get_vocab_size()

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text).ids[:LONGEST]

    def decode(self, ids: list[int]) -> str:
        return " ".join(self.tokenizer.decode(ids).split())

    def start(self, language: str) -> int:
        return self.tokenizer.token_to_id(f"<start {language}>")

    def separator(self, language: str) -> int:
        return self.tokenizer.token_to_id(f"<{language}>")

    @property
    def reserved(self) -> set[int]:
        return set(self.tokenizer.get_added_tokens_decoder())
