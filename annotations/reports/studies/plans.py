"""The plans that a study can follow. A plan is a list of steps, and a step is a stage a language.

To add a step, put it in a plan after the steps that it needs. Studies that exist go on without it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from annotations.models import Pivot, Stage, Study
from annotations.reports.studies import sizes

Terms = dict[str, Any]


def targets(study: Study) -> list[str]:
    return study.languages


def own(study: Study) -> list[str]:
    return [study.collection.language]


def once(study: Study) -> list[str]:
    return [""]


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    about: str
    # It waits for these steps: in its own language and in the collection's.
    after: tuple[str, ...] = ()
    languages: Callable[[Study], list[str]] = targets  # none leaves the step out
    # What to publish for a language. Without it, actions/studies/launching.py does the step.
    terms: Callable[[Study, str], Terms] | None = None
    size: sizes.Size | None = None  # for its estimate, until it can be planned
    reported: bool = False  # its statistics are in the study's report
    slow: bool = False  # planning it reads every sentence; see actions/studies/settled.py


@dataclass(frozen=True)
class Plan:
    label: str
    about: str
    steps: list[Step]
    sample: int  # pivots that are rated or compared
    # How many pivots it selects and holds out: at most so many, and at most this share.
    top: tuple[int, Fraction] | None = None
    hold_out: tuple[int, Fraction] = (0, Fraction(0))
    pairing: dict[str, str] | None = None  # how the report pairs sentences; None if it does not
    needs_catalogue: bool = False  # of GIFs with descriptions
    takes_systems: bool = False
    takes_speech: bool = False


def _fixed(**terms: Any) -> Callable[[Study, str], Terms]:
    return lambda study, language: terms


def _sampled(**terms: Any) -> Callable[[Study, str], Terms]:
    return lambda study, language: {"limit": study.options["sample"], **terms}


def _as_imported(study: Study, language: str) -> Terms:
    types = set(study.collection.pivots.filter(frame="").values_list("type").distinct())
    if len(types) > 1:
        return {"pivot": "both", "position": "none"}
    return {"pivot": "gif" if (Pivot.Type.GIF,) in types else "image"}


def _unless_scored(study: Study) -> list[str]:
    scored = study.collection.scenes().exclude(overlap_f1=None)
    return [] if scored.count() == study.collection.scenes().count() else own(study)


def _if_held_out(languages: Callable[[Study], list[str]]) -> Callable[[Study], list[str]]:
    return lambda study: languages(study) if study.options["hold_out"] else []


def _describing(study: Study, language: str) -> Terms:
    return _as_imported(study, language) | {"answer": study.options.get("answer")}


def _if_spoken(study: Study) -> list[str]:
    return targets(study) if study.options.get("answer") == "speech" else []


def _rewriting(study: Study, language: str) -> Terms:
    return {"task": "rewrite", "lang": study.collection.language, "source": language}


def _rating(study: Study, language: str) -> Terms:
    rewritten = study.stages.filter(step="rewrite", language=language, skipped=False).exists()
    return {"task": "rate", "limit": study.options["sample"], "rewrites": rewritten}


def _comparing(study: Study, language: str) -> Terms:
    given = {name: study.options.get(name) for name in ("systems", "source")}
    given["systems"] = study.options.get("systems_found", {}).get(language, given["systems"])
    return {"task": "compare", "limit": study.options["sample"], **given}


SELECT, RELEASE = "select", "release"

# The GIF paper's sections 3.1 to 3.3, and 4.1.
GIF_PAPER = [
    Step(
        SELECT, "Select the pivots", "Those whose descriptions agree most, and more for test sets.",
        languages=once,
    ),
    Step(
        "gifs", "Describe the GIFs", "Each description pairs with one that came with the GIF.",
        after=(SELECT,), terms=_fixed(pivot="gif"), size=sizes.gifs,
    ),
    Step(
        "frames", "Describe their middle frames", "Does a still do as well as a GIF?",
        after=(SELECT,), languages=lambda study: targets(study) + own(study),
        terms=_fixed(pivot="image"), size=sizes.frames,
    ),
    Step(
        "heldout", "Describe the held-out frames", "These are the sources of the image test set.",
        after=(SELECT,), languages=_if_held_out(own),
        terms=_fixed(pivot="image", split="heldout"), size=sizes.held_frames,
    ),
    Step(
        "translate", "Translate the test sets", "To score a model that is trained on the pairs.",
        after=("heldout",), languages=_if_held_out(targets),
        terms=_fixed(task="translate"), size=sizes.test_set,
    ),
    Step(
        "rate", "Rate the pairs", "A sample of each condition, with two raters a pair.",
        after=("gifs", "frames"), terms=_sampled(task="rate"), size=sizes.conditions, reported=True,
    ),
    Step(
        "frame-study", "Compare first and middle frames", "On which do two writers agree more?",
        after=("frames",), languages=own, size=sizes.frame_study, reported=True,
        terms=_sampled(pivot="image", position="both", redundancy=2),
    ),
]  # fmt: skip

OWN_PICTURES = [
    Step(
        "captions", "Describe each picture three times", "This shows which ones are clear.",
        languages=_unless_scored,
        terms=lambda study, language: _as_imported(study, language) | {"redundancy": 3},
    ),
    Step(
        SELECT, "Select the clearest", "Those whose descriptions agree most, by overlap F1.",
        after=("captions",), languages=once,
    ),
    Step(
        "describe", "Describe them in each language", "One sentence for each picture or clip.",
        after=(SELECT,), terms=_describing, size=sizes.originals,
    ),
    Step(
        "transcribe", "Transcribe the recordings", "Someone who can write types what was said.",
        after=("describe",), languages=_if_spoken, terms=_fixed(task="transcribe"),
        size=sizes.frames, reported=True,
    ),
    Step(
        "rewrite", "Rewrite the sentences", "From their glosses, so that pairs are translations.",
        after=("describe", "transcribe"), terms=_rewriting, size=sizes.frames, reported=True,
        slow=True,
    ),
    Step(
        "rate", "Rate a sample", "Rewritten pairs, against the pairs that they replace.",
        after=("rewrite",), terms=_rating, size=sizes.methods, reported=True, slow=True,
    ),
    Step(
        RELEASE, "Release the corpus", "Freeze the pairs, ready to download with their card.",
        after=("rate",),
    ),
]  # fmt: skip

# PLuGS, 5.1.
COMPARE_SYSTEMS = [
    Step(
        "compare", "Compare the systems", "Each two side by side, with three raters and grades.",
        terms=_comparing, reported=True,
    ),
]  # fmt: skip

PLANS = {
    "own-pictures": Plan(
        "A corpus from my own pictures and clips",
        "Describe them, keep the clearest, collect each language, rewrite, rate and release.",
        OWN_PICTURES,
        sample=100,
        top=(10**9, Fraction(4, 5)),
        pairing={},
        takes_speech=True,
    ),
    "gif-paper": Plan(
        "The GIF paper",
        "GIFs against their frames, with test sets, ratings and the frame study. It needs a "
        "catalogue of GIFs with descriptions, such as TGIF's.",
        GIF_PAPER,
        sample=100,
        top=(2500, Fraction(5, 6)),
        hold_out=(500, Fraction(1, 6)),
        pairing={"pairing": "random"},
        needs_catalogue=True,
    ),
    "compare-systems": Plan(
        "Compare systems",
        "Rank systems' captions or translations side by side, as in PLuGS. Import them first.",
        COMPARE_SYSTEMS,
        sample=1000,
        takes_systems=True,
    ),
}


def step_of(stage: Stage) -> Step:
    return next(step for step in PLANS[stage.study.plan].steps if step.name == stage.step)


def needs(stage: Stage, other: Stage) -> bool:
    shared = ("", stage.language, stage.study.collection.language)
    return other.step in step_of(stage).after and (other.language in shared or not stage.language)
