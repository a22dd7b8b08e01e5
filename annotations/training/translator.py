"""A pretrained sequence-to-sequence model, set up for one direction in the way its family wants."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import langcodes
import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.reading.written_in import script_share
from annotations.training import hardware, pretrained
from annotations.training.cache import cached, identity
from annotations.training.recipes import BEAMS

LONGEST = 200  # tokens of one sentence; the rest is cut off
BATCH = 16
MOST_UNKNOWN = 0.2
PROMPTED = ("t5", "mt5", "umt5")


class Translator:
    def __init__(self, name: str, source: str, target: str, dropout: float | None = None) -> None:
        self.name, self.source, self.target = name, source, target
        config = pretrained.load(AutoConfig, name)
        if dropout is not None:
            setattr(
                config, "dropout_rate" if hasattr(config, "dropout_rate") else "dropout", dropout
            )
        self.tokenizer = pretrained.load(AutoTokenizer, name)
        self.prompt = ""
        self.start: dict[str, int] = {}
        if config.model_type in PROMPTED:
            self.prompt = f"translate {resolve(source).name} to {resolve(target).name}: "
        elif hasattr(self.tokenizer, "src_lang"):
            self._use_language_codes()
        self.model = pretrained.load(
            AutoModelForSeq2SeqLM,
            name,
            config=config,
            dtype=torch.float32,
            attn_implementation=hardware.attention(),
        ).to(hardware.device())

    def _use_language_codes(self) -> None:
        self.tokenizer.src_lang = self._code(self.source)
        self.tokenizer.tgt_lang = self._code(self.target)
        first, last = self.tokenizer(text_target="").input_ids
        if first == self.tokenizer.eos_token_id:  # the first mBART puts its code last
            self.start = {"decoder_start_token_id": last}
        else:
            self.start = {"decoder_start_token_id": last, "forced_bos_token_id": first}

    def _code(self, tag: str) -> str:
        """hi_IN for mBART, hin_Deva for NLLB, hi for M2M100."""
        wanted = langcodes.Language.get(tag).prefer_macrolanguage().language
        script = resolve(tag).script.replace("Kore", "Hang")  # as NLLB names Korean's
        codes = getattr(self.tokenizer, "lang_code_to_id", self.tokenizer.all_special_tokens)
        for code in codes:
            language, _, rest = code.partition("_")
            if (
                langcodes.tag_is_valid(language)
                and langcodes.standardize_tag(language, macro=True) == wanted
                and (len(rest) != 4 or rest == script)
            ):
                return code
        raise Refused(
            f"{self.name} has no code for {resolve(tag).name}. Choose a model that has, such as "
            "facebook/mbart-large-50 or facebook/nllb-200-distilled-600M."
        )

    def check(self, texts: Sequence[str], tag: str) -> None:
        """Refuse a script that the model would read as unknown tokens, and score near zero on."""
        rows = self.tokenizer(list(texts[:500]), add_special_tokens=False).input_ids
        ids = [token for row in rows for token in row]
        if ids.count(self.tokenizer.unk_token_id) > MOST_UNKNOWN * len(ids):
            raise Refused(
                f"The vocabulary of {self.name} does not cover this {resolve(tag).name} text. "
                "Choose a multilingual model, such as facebook/mbart-large-50."
            )

    def rows(self, pairs: Sequence[tuple[str, str]]) -> list[Any]:
        cut = {"truncation": True, "max_length": LONGEST}
        return [self.tokenizer(self.prompt + a, text_target=b, **cut) for a, b in pairs]

    def translate(self, texts: Sequence[str], beams: int = BEAMS) -> list[str]:
        """One batch."""
        given = self.tokenizer(
            [self.prompt + text for text in texts],
            padding=True,
            truncation=True,
            max_length=LONGEST,
            return_tensors="pt",
        ).to(self.model.device)
        longest = min(LONGEST, 3 * given.input_ids.shape[1] + 10)
        with hardware.inference():
            ids = self.model.eval().generate(
                **given, **self.start, num_beams=beams, max_length=longest, use_cache=True
            )
        return [" ".join(t.split()) for t in self.tokenizer.decode(ids, skip_special_tokens=True)]


def translate(name: str, texts: Sequence[str], source: str, target: str, cache: Path) -> list[str]:
    @functools.cache
    def model() -> Translator:
        loaded = Translator(name, source, target)
        loaded.check(texts, source)
        # A model without language codes answers in whatever language it knows.
        sample = "".join(loaded.translate([*filter(None, texts)][:BATCH]))
        if not sample or script_share(sample, target) < 0.5:
            raise Refused(
                f"{name} does not write {resolve(target).name}: it gave {sample[:60]!r}. "
                f"Choose another {option('translator')}, such as facebook/nllb-200-distilled-600M.",
                field="translator",
            )
        return loaded

    known = cached(
        cache,
        [identity(name), source, target],
        sorted(filter(None, texts), key=len),  # alike in length, so there is little padding
        lambda some: model().translate(some),
        f"Translating into {resolve(target).name}",
        BATCH,
    )
    return [known.get(text, "") for text in texts]
