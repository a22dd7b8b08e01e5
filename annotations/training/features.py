"""What a captioner sees of a pivot: one embedding, and the labels of the objects in it."""

import base64
import functools
import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoConfig, AutoImageProcessor, AutoModel, AutoModelForObjectDetection

from annotations.lib.errors import Refused
from annotations.lib.media import read
from annotations.lib.media.limits import Unusable
from annotations.training import hardware, pretrained
from annotations.training.cache import cached, identity
from annotations.training.recipes import MOST_LABELS, Vision

LEAST_CONFIDENCE = 0.5
# DETR's ResNet-50 is published under timm's names. Under transformers' own, it needs neither timm
# nor torchvision.
RESNET = {"model_type": "resnet", "out_indices": [1, 2, 3, 4]}
FROM_TIMM = {
    r"backbone\.conv_encoder\.model\.conv1": "backbone.model.embedder.embedder.convolution",
    r"backbone\.conv_encoder\.model\.bn1": "backbone.model.embedder.embedder.normalization",
} | {
    rf"backbone\.conv_encoder\.model\.layer{stage + 1}\.(\d+)\.{old}": (
        rf"backbone.model.encoder.stages.{stage}.layers.\1.{new}"
    )
    for stage in range(4)
    for old, new in [
        *((f"conv{n + 1}", f"layer.{n}.convolution") for n in range(3)),
        *((f"bn{n + 1}", f"layer.{n}.normalization") for n in range(3)),
        ("downsample.0", "shortcut.convolution"),
        ("downsample.1", "shortcut.normalization"),
    ]
}


class Seen(NamedTuple):
    embedding: torch.Tensor
    labels: list[int]  # the surest first


def extract(files: Mapping[str, Path], vision: Vision, cache: Path) -> dict[str, Seen]:
    """By pivot. Of a GIF or clip, the middle frame is used."""
    if not files:
        return {}
    digests = {key: _digest(path) for key, path in files.items()}
    paths = {digests[key]: path for key, path in files.items()}

    def each(name: str, load: Callable, use: Callable, label: str, batch: int) -> dict[str, Any]:
        loaded = functools.cache(lambda: (load(name), pretrained.load(AutoImageProcessor, name)))

        def compute(some: list[str]) -> list[Any]:
            model, processor = loaded()
            pictures = [_picture(paths[digest]) for digest in some]
            with hardware.inference():
                given = processor(pictures, return_tensors="pt").to(hardware.device())
                return use(model.to(hardware.device()), processor, given)

        return cached(cache, [label, identity(name)], list(paths), compute, label, batch)

    encoder = functools.partial(pretrained.load, AutoModel)
    embeddings = each(vision.encoder, encoder, _embed, "Embedding images", 16)
    # One by one, because the padding in a batch would change what is found.
    labels = vision.detector and each(vision.detector, _detector, _detect, "Finding objects", 1)
    return {
        key: Seen(_unpack(embeddings[digest]), labels[digest] if labels else [])
        for key, digest in digests.items()
    }


def label_count(vision: Vision) -> int:
    return pretrained.load(AutoConfig, vision.detector).num_labels if vision.detector else 0


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, Unusable) as error:
        raise Refused(f"Cannot read {path}: {error}. Replace it or leave it out.") from None


def _digest(path: Path) -> str:
    with _reading(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _picture(path: Path) -> Any:
    with _reading(path):
        media = read.inspect(path)
        return media.frame(media.index("middle"))


def _embed(model: Any, processor: Any, given: Any) -> list[str]:
    # CLIP and its kin have a text half too.
    output = getattr(model, "vision_model", model)(pixel_values=given["pixel_values"])
    # ViT checkpoints have no weights for their pooler, so a transformer gives its first token.
    states = output.last_hidden_state
    vectors = states[:, 0] if states.ndim == 3 else states.mean(dim=(2, 3))
    return [base64.b64encode(row.tobytes()).decode() for row in vectors.float().cpu().numpy()]


def _unpack(text: str) -> torch.Tensor:
    return torch.tensor(np.frombuffer(base64.b64decode(text), np.float32))


def _detector(name: str) -> Any:
    config = pretrained.load(AutoConfig, name)
    backbone = getattr(getattr(config, "backbone_config", None), "backbone", None)
    if config.model_type != "detr" or backbone != "resnet50" or config.dilation:
        return pretrained.load(AutoModelForObjectDetection, name)
    config.backbone_config = AutoConfig.for_model(**RESNET)
    return pretrained.load(AutoModelForObjectDetection, name, config=config, key_mapping=FROM_TIMM)


def _detect(model: Any, processor: Any, given: Any) -> list[list[int]]:
    found = processor.post_process_object_detection(model(**given), threshold=LEAST_CONFIDENCE)
    ranked = (each["labels"][each["scores"].argsort(descending=True)] for each in found)
    return [labels[:MOST_LABELS].tolist() for labels in ranked]
