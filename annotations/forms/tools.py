"""Small aids that change nothing."""

from annotations.forms.fields import File, Form, language, number, one_of, text, tick, whole
from annotations.forms.imports import rubrics
from annotations.forms.reading import Upload


class SampleSize(Form):
    """Before paying for a study: how many items it needs to show a given gain."""

    gain = number(
        "Gain",
        "the smallest worth finding: points of Gain_sxs or Accept, or of the 1-5 mean",
        0,
        100,
        required=True,
    )
    task = one_of(
        "Task", lambda: {"": "Default", **rubrics()}, "default: the pilot's, else compare"
    )
    like = text("Like this pilot", "a campaign whose task, and ties or spread, to assume")
    power = number("Power", "the chance of finding the gain, in percent (default: 80)", 0, 100)
    ties = number("Ties", "compare, grade: percent of items on which neither side is ahead", 0, 100)
    spread = number("Spread", "rate: standard deviation of the difference between conditions", 0, 8)
    redundancy = whole("Redundancy", "raters an item", least=1)
    seldom = ("ties", "spread", "redundancy")


class SentenceCheck(Upload):
    """Try a language's sentence rules on a file of sentences. Nothing is stored."""

    lang = language()


class TranslationSample(Form):
    """Draw a seeded sample of translations with their sources as CSV, to check by hand."""

    lang = language("the language translated into", label="Translated into")
    size = whole("Size", "default: 50", least=1)
    seed = whole("Seed", "default: the collection's")


class ReleaseCheck(Form):
    """Build a release again from its manifest, and check it against the manifest's checksums."""

    file = File("Manifest", "its manifest.json", required=True)


class DataCheck(Form):
    """Check that every place, cent and answer adds up, and that the media is whole."""

    read_media = tick("Read the media", "also compare each file with its checksum", initial=True)
