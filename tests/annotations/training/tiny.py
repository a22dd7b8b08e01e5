"""Stand-ins for the pretrained models, built from their configurations so nothing is downloaded."""

import random

import torch
import transformers as hf

from tests.annotations.training import scenes

RESNET = {"embedding_size": 16, "hidden_sizes": [16, 32], "depths": [1, 1], "layer_type": "basic"}


def image_encoder(folder):
    """A ResNet, pretrained as a classifier on other drawings than any test uses."""
    torch.manual_seed(0)
    chance = random.Random("pretraining")
    processor = hf.ViTImageProcessorPil(size={"height": scenes.SIDE, "width": scenes.SIDE})
    pictures = [scenes.draw(*kind, chance) for kind in scenes.KINDS * 40]
    pixels = processor(pictures, return_tensors="pt").pixel_values
    labels = torch.arange(len(pictures)) % len(scenes.KINDS)
    model = hf.ResNetForImageClassification(hf.ResNetConfig(num_labels=12, **RESNET)).train()
    optimizer = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(150):
        some = torch.randint(len(pictures), [32])
        model(pixels[some], labels[some]).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder


def detector(folder):
    """An untrained DETR that is sure of seeing label 1 everywhere."""
    sides = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    config = hf.DetrConfig(
        backbone_config=hf.ResNetConfig(**RESNET),
        d_model=32,
        num_queries=20,
        num_labels=3,
        **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sides.items()},
    )
    model = hf.DetrForObjectDetection(config)
    model.class_labels_classifier.bias.data[1] = 20
    model.save_pretrained(folder)
    size = {"shortest_edge": scenes.SIDE, "longest_edge": scenes.SIDE}
    hf.DetrImageProcessorPil(size=size).save_pretrained(folder)
    return folder


def mbart(folder, texts, tokenizer_class=hf.MBart50Tokenizer):
    """Untrained, with the real tokenizer class and its language codes over these texts' words."""
    from transformers.models.mbart.tokenization_mbart import FAIRSEQ_LANGUAGE_CODES

    words = sorted({f"▁{word}" for text in texts for word in text.split()})
    pieces = ["<unk>", "<s>", "</s>", *words]
    if tokenizer_class is hf.MBartTokenizer:
        pieces = ["<s>", "<pad>", "</s>", "<unk>", *words, *FAIRSEQ_LANGUAGE_CODES, "<mask>"]
    tokenizer = tokenizer_class(vocab=[(piece, -1.0) for piece in pieces])
    sides = {"layers": 1, "attention_heads": 4, "ffn_dim": 64}
    config = hf.MBartConfig(
        vocab_size=len(tokenizer),
        d_model=64,
        init_std=0.1,
        max_position_embeddings=256,
        **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sides.items()},
    )
    torch.manual_seed(0)
    hf.MBartForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def translator(folder, pairs):
    """An mBART that has learnt these English and French pairs."""
    from annotations.training.translator import Translator

    mbart(folder, [text for pair in pairs for text in pair])
    taught = Translator(str(folder), "en", "fr", dropout=0)
    batch = hf.DataCollatorForSeq2Seq(taught.tokenizer, taught.model)(taught.rows(pairs))
    optimizer = torch.optim.Adam(taught.model.parameters(), 3e-3)
    for _ in range(100):
        taught.model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    taught.model.save_pretrained(folder)
    return folder
