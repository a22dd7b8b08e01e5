"""The good and bad descriptions that the instructions show."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from annotations.reports.installation.page_texts import speaking
from annotations.reports.quality.presets import preset


class Examples(NamedTuple):
    good: tuple[str, ...]
    bad: tuple[tuple[str, str], ...]  # the sentence, and what is wrong with it
    stock: bool  # whether they describe the drawing on the welcome page

    @property
    def sentences(self) -> list[str]:
        return [*self.good, *(sentence for sentence, _why in self.bad)]


def examples(language: str, pages_in: str = "") -> Examples:
    """Return the examples in the language's preset, or else the stock ones in translation.

    Pages in another language show only those that are in the one collected.
    """
    own = preset(language)
    if own.good or own.bad:
        return Examples(own.good, own.bad, stock=False)
    translated = _stock(own.language.tag)
    if pages_in in ("", own.language.tag):
        return translated
    english = [] if language.partition("-")[0] == "en" else _stock("en").sentences
    good = tuple(sentence for sentence in translated.good if sentence not in english)
    both = zip(translated.bad, _stock(pages_in).bad, strict=True)
    bad = tuple((text, why) for (text, _why), (_text, why) in both if text not in english)
    return Examples(good, bad if good else (), stock=True)


def _stock(language: str) -> Examples:
    with speaking(language):
        # Translators: an example. The drawing shows a brown dog chasing a blue butterfly.
        good = _("A brown dog is chasing a blue butterfly.")
        bad = (
            (_("Dog and butterfly."), _("Not a full sentence")),
            (_("This is such a cute dog!"), _("An opinion, not what happens")),
            # Translators: use a usual name for a dog.
            (_("Max is playing before his dinner."), _("A name, and a guess")),
        )
    return Examples((good,), bad, stock=True)
