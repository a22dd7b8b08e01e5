"""import_ratings, report and sample_size, as typed."""

import json

import pytest
from django.core.management import CommandError

from annotations.models.ratings import RatingSet
from tests.data import DATA, needs_data


@pytest.fixture
def load(crowd, tmp_path):
    def run(source, kind, *flags, name="set"):
        if isinstance(source, str):
            (tmp_path / "ratings.csv").write_text(source)
            source = tmp_path / "ratings.csv"
        crowd("import_ratings", source, "--task", kind, "--name", name, *flags)
        return json.loads(crowd("report", name, "--json")[0])

    return run


@needs_data
def test_the_gif_papers_tables_2_and_3(load):
    conditions = load(DATA / "ratings/synthetic-table3-rate.csv", "rate")["conditions"]
    gif = conditions["hi-gif"]
    assert (gif["n"], round(gif["mean"], 3)) == (260, 2.927)
    assert [round(gif["at_least"][s], 2) for s in "54321"] == [13.08, 35.77, 61.15, 82.69, 100]
    assert [c["at_least"]["3"] for c in conditions.values()] == pytest.approx(
        [61.15, 39.0, 51.43, 67.5, 42.5], abs=0.005
    )


@needs_data
def test_the_french_gain_of_plugs_is_not_significant(crowd, load):
    found = load(DATA / "ratings/synthetic-table2-compare.csv", "compare")
    keys = ("wins", "losses", "gain_sxs", "b_accept", "a_accept", "gain_accept")
    assert [found[key] for key in keys] == pytest.approx([22.8, 19.4, 3.4, 68.7, 66.5, 2.2])
    assert round(found["p_value"], 3) == 0.108
    assert found["gain_sxs_ci"][0] < 0 < found["gain_sxs_ci"][1]
    text = " ".join(crowd("report", "set")[0].split())
    assert "not statistically significant (p = 0.108" in text
    assert "needs about 2,920 items" in text
    assert crowd("sample_size", "--gain", 3.4, "--like", "set")[0].startswith("2,920 items")


@needs_data
def test_a_published_alpha(load):
    found = load(DATA / "ratings/paraphrase-compare.csv", "compare")
    assert round(found["alpha"], 4) == 0.5393
    assert (round(found["wins"], 2), round(found["losses"], 2)) == (47.08, 52.92)


def test_preferences_may_be_words_or_signed_steps(crowd, load):
    cells = ["a", "B is much better", "Tie", "−1", "+2", "b_slightly_better"]
    rows = "".join(f"{n};AWORKERID;{cell}\n" for n, cell in enumerate(cells))
    found = load(f"Task;Rater;Choice\n{rows}", "compare", "--systems", "old", "new")
    assert found["outcomes"] == {"wins": 3, "losses": 2, "ties": 1}
    assert (found["mean_preference"], found["systems"]) == (0.5, {"A": "old", "B": "new"})
    assert "AWORKERID" not in crowd("export_ratings", "set")[0]


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("rate", "item,worker,score\n1,w,3\n2,w,6\n", "line 3: the score '6'"),
        ("rate", "item,worker,score\n1,w,3\n1,w,4\n", "line 3: .* already judged .* line 2"),
        ("rate", "item,worker,score,pivot\n1,v,3,a\n1,w,4,b\n", "line 3: .* another pivot"),
        ("rate", "item,worker,preference\n1,w,A\n", "no score column"),
        ("compare", "item,worker,preference\n1,w,left\n", "'left' is not one of"),
        ("compare", "item,worker,preference\n1,w,1\n2,w,2\n", "none is negative"),
        ("compare", "item,worker,preference,system_a\n1,w,A,x\n2,w,A,y\n", "line 3: other systems"),
        ("compare", "item,worker,preference,grade_b\n1,w,A,Bad\n", "line 2: only one of the two"),
        ("grade", "item,worker,grade\n1,w,1\n2,w,3\n", "none is 0"),
        (
            "grade",
            "item,worker,grade,condition\n" + "".join(f"1,w,Bad,c{n}\n" for n in range(51)),
            "51 conditions",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_doubtful_file_is_refused_whole(load, kind, text, cause):
    with pytest.raises(CommandError, match=cause):
        load(text, kind)
    assert not RatingSet.objects.exists()


def test_a_name_is_replaced_only_on_request_and_only_by_a_good_file(crowd, load):
    load("item,worker,score\n1,w,3\n", "rate")
    with pytest.raises(CommandError, match="--replace"):
        load("item,worker,score\n1,w,4\n", "rate")
    with pytest.raises(CommandError, match="line 2"):
        load("item,worker,score\n1,w,9\n", "rate", "--replace")
    assert "mean rating is 3.00" in crowd("report", "set")[0]
    found = load("item,worker,score\n1,w,5\n", "rate", "--replace")
    assert (found["judgements"], found["conditions"]["all"]["mean"]) == (1, 5)


def test_the_output_name_chooses_the_format(crowd, load, tmp_path):
    load("item,worker,grade\n1,w,Good\n", "grade")
    for suffix, start in {"md": b"# set", "tex": b"% Needs", "png": b"\x89PNG"}.items():
        crowd("report", "set", "--output", tmp_path / f"out.{suffix}")
        assert (tmp_path / f"out.{suffix}").read_bytes().startswith(start)
    with pytest.raises(CommandError, match="tells no format"):
        crowd("report", "set", "--output", tmp_path / "out.docx")
    with pytest.raises(CommandError, match="Choose one of: set"):
        crowd("report", "sets")


def test_a_rating_round_is_planned_from_its_pilots_spread(crowd, load):
    rows = "1,w,2,a\n2,w,3,a\n3,w,4,a\n1,w,2,b\n2,w,2,b\n3,w,2,b\n"
    load(f"item,worker,score,condition\n{rows}", "rate")
    plan = json.loads(crowd("sample_size", "--gain", 0.5, "--like", "set", "--json")[0])
    assert (plan["task"], plan["spread"], plan["items"], plan["judgements"]) == ("rate", 1, 34, 68)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--gain", "0.001"], "over 10,000,000 items"),
        (["--gain", "3", "--power", "0.8"], "percentage"),
        (["--gain", "3", "--spread", "1"], "from their ties"),
        (["--gain", "5", "--task", "rate"], "cannot differ by 5"),
    ],
)
def test_a_senseless_plan_is_refused(crowd, flags, cause):
    with pytest.raises(CommandError, match=cause):
        crowd("sample_size", *flags)
