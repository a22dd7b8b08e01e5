import csv
import io
import json
import shutil

import pytest
from django.core.management import CommandError

from annotations.lib import progress
from annotations.models import Item, Sentence

pytestmark = pytest.mark.training


@pytest.fixture
def model(tmp_path):
    return tmp_path / "model"


@pytest.fixture
def train(crowd, drawn, model):
    def run(*words, output=model):
        given = [drawn.table, *drawn.media, *drawn.models]
        return crowd("train_captioner", *given, "--output", output, *words)[1]

    return run


@pytest.fixture
def generate(crowd, drawn, model):
    def run(*words, media=drawn.root / "unseen"):
        out, _ = crowd("generate_captions", model, *(["--media", media] if media else []), *words)
        return list(csv.DictReader(io.StringIO(out)))

    return run


def right(rows, truth, column="caption", language=None):
    hits = [row[column] == truth[row["pivot"]][language or row["language"]] for row in rows]
    return sum(hits) / len(hits)


def test_plugs_captions_unseen_images_in_both_languages_but_not_shuffled_ones(
    train, generate, drawn, tiny, tmp_path
):
    train("--lang", "fr", "--detector", tiny.detector(tmp_path / "detector"))
    rows = generate()
    assert len(rows) == 36
    assert right(rows, drawn.unseen) >= 0.9
    assert right(rows, drawn.unseen, "stabilizer", "en") >= 0.9

    names = list(drawn.unseen)
    (tmp_path / "shuffled").mkdir()
    for name, other in zip(names, names[5:] + names[:5], strict=True):
        shutil.copy(drawn.root / "unseen" / other, tmp_path / "shuffled" / name)
    rows = generate(media=tmp_path / "shuffled")
    assert right(rows, drawn.unseen) <= 0.1
    assert right(rows, drawn.unseen, "stabilizer", "en") <= 0.1


@pytest.mark.parametrize("approach", ["plugs", "ttg"])
def test_one_model_writes_many_languages(train, generate, drawn, approach):
    train("--lang", "fr", "--lang", "German", "--approach", approach, "--steps", 240)
    rows = generate()
    assert [row["language"] for row in rows] == ["fr"] * 36 + ["de"] * 36
    assert right(rows, drawn.unseen) >= 0.9
    assert {bool(row["stabilizer"]) for row in rows} == {approach == "plugs"}
    with pytest.raises(CommandError, match="not trained for hi"):
        generate("--lang", "hi")


def test_a_collection_gives_silver_plugs_and_tgt_systems(
    crowd, drawn, translator, tmp_path, generate, model
):
    crowd("import_pivots", drawn.table, *drawn.media)
    for approach in ("tgt", "plugs"):
        shutil.rmtree(model, ignore_errors=True)
        how = ["--lang", "fr", "--approach", approach, "--translator", translator]
        crowd("train_captioner", *drawn.models, *how, "--output", model)
        assert right(generate(), drawn.unseen) >= 0.9
        output = ["--output", tmp_path / f"{approach}.csv", "--translator", translator]
        generate("--system", approach, "--limit", 24, *output, media=None)
    loaded = Sentence.objects.filter(origin="model").values_list("system", "language")
    assert len(loaded) == 72
    assert set(loaded) == {("tgt", "fr"), ("plugs", "fr"), ("plugs-stabilizer-fr", "en")}
    for task, tag, names in [
        ("compare", "fr", "tgt,plugs"),
        ("grade", "en", "plugs-stabilizer-fr"),
    ]:
        what = ["--task", task, "--lang", tag, "--systems", names, "--name", task]
        crowd("publish_hits", *what, "--reward", "0.50", "--yes")
        assert Item.objects.filter(task__campaign__name=task).count() == 24

    files = [tmp_path / "plugs.csv", tmp_path / "tgt.csv", "--references", drawn.table]
    scores = json.loads(crowd("score_captions", *files, "--lang", "fr", "--json")[0])["conditions"]
    assert min(scores["plugs"]["bleu"], scores["tgt"]["bleu"], scores["plugs"]["consistency"]) > 90
    assert "consistency" not in scores["tgt"]


@pytest.mark.parametrize("mode", ["mt", "mmt", "first4"])
def test_text_modes_read_their_share_of_the_source(train, generate, drawn, tmp_path, mode):
    """Four tokens hold the colour and the shape, so there the action has to come from the image."""
    train("--lang", "fr", "--mode", mode)
    (tmp_path / "keys").write_text("\n".join(drawn.unseen))

    def translate(change):
        lines = [change(said["en"]) for said in drawn.unseen.values()]
        (tmp_path / "source").write_text("\n".join(lines))
        return generate("--source", tmp_path / "source", "--pivot-list", tmp_path / "keys")

    rows = translate(str)
    assert right(rows, drawn.unseen) >= 0.9
    if mode != "mmt":
        other = translate(lambda text: text.replace("falls", "slides"))
        assert (other == rows) == (mode == "first4")
    with pytest.raises(CommandError, match="Give its text with --source"):
        generate()


def test_a_missing_separator_is_supplied_and_the_caption_still_follows(
    train, drawn, model, tmp_path
):
    from annotations.training import captioner, features, generation, records

    train("--lang", "fr")
    recipe = records.recipe_of(model)
    name, said = next(iter(drawn.unseen.items()))
    seen = features.extract({name: drawn.root / "unseen" / name}, recipe.vision, tmp_path)
    writer = generation.Writer(model, recipe, beams=5)
    row = captioner.given(recipe, writer.words, "fr", "", seen[name])
    ids = writer.words.encode(said["en"])
    for output in (ids, [*ids, writer.words.separator("fr")]):
        made = writer.split(name, row, output, "fr")
        assert (made.stabilizer, made.caption, made.repaired) == (said["en"], said["fr"], True)


def test_an_interrupted_run_resumes_to_the_same_weights(
    train, generate, model, tmp_path, monkeypatch
):
    words = ["--lang", "fr", "--steps", 24, "--dropout", 0.1]
    train(*words, output=tmp_path / "whole")
    labels = set()

    def interrupt(label, done, total):
        if total:
            labels.add(label)
        if (label, done) == ("Training plugs", 15):
            raise KeyboardInterrupt

    token = progress.listener.set(interrupt)
    try:
        with pytest.raises(CommandError, match="Interrupted"):
            train(*words)
        with pytest.raises(CommandError, match="not fully trained"):
            generate()
        (model / "checkpoints" / "checkpoint-18").mkdir()  # as if cut short while saving
        monkeypatch.delattr("annotations.training.vocabulary.Vocabulary.learn")  # it is kept
        train(*words)
        assert labels == {"Training plugs", "Training plugs, from step 12"}  # features are cached
        labels.clear()
        train(*words)
        assert not labels
    finally:
        progress.listener.reset(token)
    weights = [
        (folder / "model.safetensors").read_bytes() for folder in (model, tmp_path / "whole")
    ]
    assert weights[0] == weights[1]
    assert not (model / "checkpoints").exists()
    with pytest.raises(CommandError, match="other settings or data"):
        train(*words, "--seed", 1)


def test_bad_input_is_refused(train, model, tmp_path, drawn):
    (tmp_path / "empty").mkdir()
    with pytest.raises(CommandError, match=r"Cannot load .*empty"):
        train("--lang", "fr", "--encoder", tmp_path / "empty")
    broken = shutil.copytree(drawn.root / "train", tmp_path / "broken")
    (broken / "train-007.png").write_bytes(b"not a picture")
    with pytest.raises(CommandError, match=r"Cannot read .*train-007.png"):
        train("--lang", "fr", "--media", broken)
    (broken / "train-007.png").unlink()
    with pytest.raises(CommandError, match=r"1 of 120 pivots, such as 'train-007.png'"):
        train("--lang", "fr", "--media", broken)
    with pytest.raises(CommandError, match="holds other files"):
        train("--lang", "fr", output=broken)


def test_labels_stop_at_sixteen(drawn, tiny, tmp_path):
    from annotations.training import features
    from annotations.training.recipes import Vision

    vision = Vision(str(drawn.root / "encoder"), str(tiny.detector(tmp_path / "detector")))
    seen = features.extract({"a": drawn.root / "train" / "train-000.png"}, vision, tmp_path)["a"]
    assert (seen.labels, len(seen.embedding)) == ([1] * 16, 32)


def test_the_vocabulary_keeps_any_script_and_treats_typed_separators_as_text():
    from annotations.training.vocabulary import Vocabulary

    texts = ["बिल्ली कूदती है।", "பூனை குதிக்கிறது.", "L'ami <hi> saute, puis s'arrête."]
    words = Vocabulary.learn(texts, ["hi"])
    assert [words.decode(words.encode(text)) for text in texts] == texts
    assert words.separator("hi") not in words.encode(texts[2])
    assert len(words.encode(texts[0])) == 4


def test_the_papers_schedule_warms_up_linearly_and_decays_exponentially():
    import torch

    from annotations.training import captioner
    from annotations.training.recipes import SIZES

    optimizer, schedule = captioner.optimizers(torch.nn.Linear(1, 1), SIZES["base"])
    shares = [schedule.lr_lambdas[0](step) for step in (7_999, 16_000, 191_000, 366_000)]
    assert isinstance(optimizer, torch.optim.SGD)
    assert shares == pytest.approx([0.5, 1, 0.05**0.5, 0.05])
