import csv
from dataclasses import replace
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from annotations.training import extra
from annotations.training.recipes import SIZES
from tests.annotations.training import scenes

TINY = replace(SIZES["small"], layers=1, width=64, batch=16, learning_rate=2.5e-3, dropout=0.0)


def pytest_runtest_setup(item):
    if item.get_closest_marker("training") and not all(map(find_spec, extra.MODELS)):
        pytest.skip('needs the training extra: pip install ".[training]"')


@pytest.fixture(autouse=True)
def home(settings, tmp_path, monkeypatch, request):
    settings.CROWD_HOME = tmp_path / "home"
    monkeypatch.setitem(SIZES, "small", TINY.lasting(200))
    if request.node.get_closest_marker("training"):
        monkeypatch.setattr("annotations.training.captioner.CHECKPOINTS", 4)


@pytest.fixture(scope="session")
def tiny():
    import torch

    from tests.annotations.training import tiny

    torch.set_num_threads(1)  # more only get in each other's way at this size
    return tiny


@pytest.fixture(scope="session")
def drawn(tmp_path_factory, tiny):
    """Pictures to train on with a table of their captions, unseen ones, and models to see them."""
    root = tmp_path_factory.mktemp("drawn")
    train = scenes.save(root / "train", "train", 10)
    with (root / "captions.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ([name, *said.values()] for name, said in train.items())
        csv.writer(file).writerows([["pivot", "en", "fr", "de"], *rows])
    encoder = tiny.image_encoder(root / "encoder")
    return SimpleNamespace(
        root=root,
        table=root / "captions.csv",
        unseen=scenes.save(root / "unseen", "unseen", 3),
        models=["--encoder", encoder, "--detector", ""],
        media=["--media", root / "train"],
    )


@pytest.fixture(scope="session")
def translator(tmp_path_factory, tiny):
    said = [scenes.captions(*kind) for kind in scenes.KINDS]
    return tiny.translator(tmp_path_factory.mktemp("en-fr"), [(s["en"], s["fr"]) for s in said])
