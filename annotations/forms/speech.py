"""Spoken instructions, and the recordings that workers made."""

from annotations.forms import fields
from annotations.forms.corpora import SPLITS, Format, Pairing, Part
from annotations.forms.fields import File, Form
from annotations.lib.media.sound import NAMES


class ReadingAloud(Form):
    """Give a campaign spoken instructions and consent, for workers who cannot read."""

    instructions = File("Instructions", f"a recording of up to five minutes: {NAMES}")
    consent = File("Consent", "the consent text of its first page, read aloud")


class RecordingsExport(Part):
    """Write one language's recordings, with their transcripts and partner text."""

    lang = fields.language("the language that was spoken")
    split = fields.one_of("Split", SPLITS, "default: train; all if speakers are kept apart")
    speakers_apart = Format.base_fields["speakers_apart"]
    include_held = Pairing.base_fields["include_held"]
    license = fields.text("License", "for the card, such as cc-by-4.0")
    pivot_terms = fields.text(
        "Pivots' terms", "for the card: their source and its terms", max_length=2000
    )
    field_order = ["lang"]
