"""The paper's Figure 2: a Transformer over an image, its labels, a language id and maybe text."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import MBartConfig, MBartForConditionalGeneration, PreTrainedModel

from annotations.training import hardware
from annotations.training.recipes import LABEL_WIDTH, MOST_LABELS, Size
from annotations.training.vocabulary import END, LONGEST, PAD

IGNORED = -100  # by the loss


def configure(size: Size, words: int, languages: int, image_width: int, labels: int) -> MBartConfig:
    """mBART's layout, untrained: it is the library's plain pre-norm Transformer."""
    sides = {"layers": size.layers, "attention_heads": size.heads, "ffn_dim": 4 * size.width}
    both = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sides.items()}
    return MBartConfig(
        vocab_size=words,
        d_model=size.width,
        dropout=size.dropout,
        init_std=size.width**-0.5,  # from the default, 0.02, a narrow model is slow to start
        activation_function="relu",
        max_position_embeddings=3 * LONGEST + MOST_LABELS,
        pad_token_id=PAD,
        eos_token_id=END,
        bos_token_id=None,
        forced_eos_token_id=None,
        attn_implementation=hardware.attention(),
        language_count=languages,
        image_width=image_width,
        label_count=labels,
        **both,
    )


def _projection(given: int, width: int) -> nn.Module:
    """Two layers with linear activation, as in the paper."""
    return nn.Sequential(nn.Linear(given, width), nn.Linear(width, width))


class Network(PreTrainedModel):
    config_class = MBartConfig
    _supports_sdpa = True

    def __init__(self, config: MBartConfig) -> None:
        super().__init__(config)
        width = config.d_model
        self.text = MBartForConditionalGeneration(config)
        self.language = nn.Sequential(
            nn.Embedding(config.language_count, width), _projection(width, width)
        )
        if config.image_width:
            self.image = nn.Sequential(
                nn.LayerNorm(config.image_width), _projection(config.image_width, width)
            )
        if config.label_count:
            self.objects = nn.Sequential(
                nn.Embedding(config.label_count, LABEL_WIDTH), _projection(LABEL_WIDTH, width)
            )
        self.post_init()

    def read(self, given: dict[str, Tensor]) -> dict[str, Tensor]:
        """The encoder's input. Every part has fixed positions, however a batch is padded."""
        always = torch.ones_like(given["language"], dtype=torch.bool)
        parts = []
        if self.config.image_width:
            parts.append((self.image(given["image"])[:, None], always))
        if self.config.label_count:
            parts.append((self.objects(given["objects"].clamp(min=0)), given["objects"] >= 0))
        parts.append((self.language(given["language"]), always))
        parts.append((self.text.get_input_embeddings()(given["source"]), given["source"] != PAD))
        embeddings, masks = zip(*parts, strict=True)
        return {
            "inputs_embeds": torch.cat([each.float() for each in embeddings], dim=1),
            "attention_mask": torch.cat(masks, dim=1).long(),
        }

    def forward(self, given: dict[str, Tensor], written: Tensor, labels: Tensor) -> Any:
        return self.text(**self.read(given), decoder_input_ids=written, labels=labels)


def _padded(rows: Sequence[Sequence[int]], padding: int) -> Tensor:
    return pad_sequence([torch.tensor(row, dtype=torch.long) for row in rows], True, padding)


def inputs(rows: Sequence[dict[str, Any]]) -> dict[str, Tensor]:
    given = {
        "language": torch.tensor([[row["language"]] for row in rows]),
        "source": _padded([row["source"] for row in rows], PAD),
    }
    if seen := [row["seen"] for row in rows if row["seen"]]:
        given["image"] = torch.stack([each.embedding for each in seen])
        given["objects"] = torch.tensor(
            [each.labels + [-1] * (MOST_LABELS - len(each.labels)) for each in seen]
        )
    return given


def collate(rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """A row's `input_ids` are the decoder's whole sequence, from its start token to its end."""
    return {
        "given": inputs(rows),
        "written": _padded([row["input_ids"][:-1] for row in rows], PAD),
        "labels": _padded([row["input_ids"][1:] for row in rows], IGNORED),
    }
