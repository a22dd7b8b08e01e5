"""import_ratings, report and sample_size, as typed."""

import ast
import json

import numpy as np
import pytest
from django.core.management import CommandError

from annotations.models.ratings import RatingSet
from tests.data import DATA, needs_data

SIDES = "item,worker,preference,system_a,system_b\n"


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
    "text",
    [
        "item,judge,model_a,model_b,winner\n1,w,old,new,B\n2,w,new,old,A\n",
        "item,judge,model_a,model_b,winner\n1,w,old,new,model_b\n2,w,new,old,new\n",
        f"{SIDES}1,w,B,old,new\n2,w,A,new,old\n",
    ],
)
def test_shuffled_sides_follow_their_systems(load, text):
    found = load(text, "compare")
    assert (found["systems"]["B"], found["wins"]) == ("new", 100)


def test_grades_and_captions_change_sides_with_the_baseline(crowd, load):
    text = f"{SIDES.strip()},grade_a,grade_b,caption_a,caption_b\n1,w,A,new,old,Good,Bad,n,o\n"
    found = load(text, "compare", "--systems", "old", "new")
    assert (found["wins"], found["a_mean"], found["b_mean"]) == (100, 0, 2)
    assert ",B,Bad,Good,,,o,n,old,new" in crowd("export_ratings", "set")[0]
    with pytest.raises(CommandError, match="names its own systems"):
        load(f"{SIDES}1,w,B,x,y\n2,w,A,y,x\n", "compare", "--systems", "p", "q", name="other")


def test_direct_assessment_sees_past_a_harsh_rater_and_reads_back(crowd, load):
    """The harsh rater happened to get most of the better system."""
    rows = [
        f"{n},{'harsh' if harsh else 'kind'},{system},{(30 if harsh else 80) + gain + n % 3},TGT"
        for n in range(20)
        for system, gain, harsh in (("good", 10, n < 16), ("poor", 0, n >= 16))
    ]
    text = "\n".join(["seg_id,annotator,system,score,item_type", *rows, "1,kind,good,0,BAD"])
    found = load(text, "da")
    good, poor = found["conditions"].values()
    assert good["mean"] < poor["mean"]
    assert [each["system"] for each in found["ranking"]] == ["good", "poor"]
    again = load(crowd("export_ratings", "set")[0], "da", name="again")
    assert (again["judgements"], again["ranking"]) == (40, found["ranking"])


@needs_data
def test_wmts_lists_of_scores_give_its_own_means(load):
    path = DATA / "ratings/dev.enhi.df.short.tsv"
    lists = [ast.literal_eval(line.split("\t")[3]) for line in path.read_text().splitlines()[1:]]
    found = load(path, "da")["conditions"]["all"]
    assert (found["items"], found["n"]) == (1000, sum(map(len, lists)))
    assert found["mean"] == pytest.approx(np.mean([np.mean(each) for each in lists]))


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("rate", "item,worker,score\n1,w,3\n2,w,6\n", "line 3: the score '6'"),
        ("rate", "item,worker,score\n1,w,3\n1,w,4\n", "line 3: .* already judged .* line 2"),
        ("rate", "item,worker,score,pivot\n1,v,3,a\n1,w,4,b\n", "line 3: .* another pivot"),
        ("rate", "item,worker,preference\n1,w,A\n", "no score column"),
        ("compare", "item,worker,preference\n1,w,left\n", "'left' is not one of"),
        ("compare", "item,worker,preference\n1,w,1\n2,w,2\n", "none is negative"),
        ("compare", f"{SIDES}1,w,A,x,x\n", "line 2: x is on both sides"),
        ("compare", f"{SIDES}1,w,z,x,y\n", "line 2: the preference 'z'"),
        ("compare", f"{SIDES}1,w,A,x,y\n1,w,A,y,x\n", "line 3: .* already judged"),
        ("compare", f"{SIDES}1,w,A,x,y\n2,w,A,y,x\n3,w,A,,\n", "Row 4 .* which systems"),
        ("compare", f"{SIDES}1,w,a,b,a\n2,w,c,a,c\n", "sides or systems"),
        ("da", "item,worker,score\n1,w,101\n", "not a number from 0 to 100"),
        ("da", "item,worker,score\n1,w,1\n2,w,5\n", "above 10"),
        ("da", "item,score\n1,50\n", "line 2: give one score with its worker"),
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
