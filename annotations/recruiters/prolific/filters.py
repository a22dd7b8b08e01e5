"""Who may take part. Prolific's numbers for languages and countries are its own, so they are
found by name."""

import re
from typing import Any

from annotations.lib.advice import give, option
from annotations.lib.errors import Refused
from annotations.lib.languages import is_named, name_of
from annotations.models import Campaign
from annotations.recruiters.prolific.client import Client

# Labels that CLDR has for none of the languages or countries that they stand for.
LANGUAGES = {"ak": "Twi", "nb": "Norwegian", "nn": "Norwegian", "se": "Lappish"}
COUNTRIES = {
    "CD": ["Congo, the Democratic Republic of the"],
    "KP": ["Korea, Democratic People's Republic of"],
    "KR": ["Korea", "Korea, Republic of"],
    "MK": ["Macedonia", "Macedonia, the former Yugoslav Republic of"],
    "PS": ["Palestinian Territory", "Palestinian Territory, Occupied"],
}


def of(api: Client, campaign: Campaign) -> list[dict[str, Any]]:
    offered = {row["filter_id"]: row for row in api.call("GET", "/filters/")["results"]}
    chosen: list[dict[str, Any]] = []

    def labels(filter_id: str) -> dict[str, str]:
        return offered.get(filter_id, {}).get("choices") or {}

    if not campaign.options["any_language"]:
        if not (values := languages(labels("fluent-languages"), campaign.language)):
            raise Refused(
                f"Prolific cannot select speakers of {name_of(campaign.language)}. Recruit with "
                f"{option('via', 'link')}, or give both {option('any_language')} and "
                f"{option('language_test')}. Without the test, you would hire people who do not "
                "speak it.",
                field="lang",
            )
        chosen.append({"filter_id": "fluent-languages", "selected_values": values})
    if campaign.country:
        if not (values := countries(labels("current-country-of-residence"), campaign.country)):
            raise Refused(
                f"Prolific lists no country {campaign.country}. {give('country')} with another.",
                field="country",
            )
        chosen.append({"filter_id": "current-country-of-residence", "selected_values": values})
    if (least := campaign.options["min_approval"]) and "approval_rate" in offered:
        between = {"lower": least, "upper": 100}
        chosen.append({"filter_id": "approval_rate", "selected_range": between})
    return chosen


def languages(labels: dict[str, str], tag: str) -> list[str]:
    """The closest choices: Dari for fa-AF, but Portuguese for pt-BR and Serbian for sr-Latn."""
    base = tag.partition("-")[0]

    def names(label: str, wanted: str) -> bool:
        # "Tagalog-Filipino" is two names of one language, but "Serbo-Croatian" is not Croatian.
        parts = re.split("[-/]", label.partition(" (")[0])
        return label == LANGUAGES.get(wanted) or all(
            is_named(part, wanted, exactly=True) for part in parts
        )

    for wanted in (tag, base):
        try:
            if keys := [key for key, label in labels.items() if names(label, wanted)]:
                return keys
        except Refused:  # the bare language has no script, as with qaa-Deva
            break
    return []


def countries(labels: dict[str, str], code: str) -> list[str]:
    return [key for key, label in labels.items() if _country(label) == code]


def _country(label: str) -> str:
    from language_data import names, util

    for code, spellings in COUNTRIES.items():
        if label.casefold() in map(str.casefold, spellings):
            return code
    trie = names.load_trie(util.data_filename("trie/und/name_to_territory.marisa"))
    # ISO's names go on after a comma, as in "Tanzania, United Republic of".
    keys = map(names.normalize_name, (label, label.partition(",")[0]))
    return next((names.get_trie_value(trie, key) for key in keys if key in trie), "")
