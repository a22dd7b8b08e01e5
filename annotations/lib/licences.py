"""A licence, however it is written, as the Hugging Face Hub names it."""

import re

# Those of the Hub's identifiers that suit data. It refuses a card with one that it does not list.
HUB = """
afl-3.0 agpl-3.0 apache-2.0 artistic-2.0 bsd bsd-2-clause bsd-3-clause c-uda cc cc-by-2.0 cc-by-2.5
cc-by-3.0 cc-by-4.0 cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0
cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cc0-1.0
cdla-permissive-1.0 cdla-permissive-2.0 cdla-sharing-1.0 ecl-2.0 epl-1.0 epl-2.0 etalab-2.0 eupl-1.1
eupl-1.2 gfdl gpl gpl-2.0 gpl-3.0 isc lgpl lgpl-2.1 lgpl-3.0 lgpl-lr mit mpl-2.0 ms-pl odbl odc-by
openrail osl-3.0 other pddl unknown unlicense wtfpl zlib
"""
SHORTER = {
    r"^.*creativecommons\.org/(licenses|publicdomain)/": "cc ",
    r"creative commons": "cc",
    r"attribution": "by",
    r"non-?commercial": "nc",
    r"share[- ]?alike": "sa",
    r"no[- ]?deriv\w*": "nd",
    r"cc zero": "cc0",
    r"\b(licen[cs]e|version|international|universal|unported)|v(?=\d)|\.0\b": "",
}
# These have had only one version.
ALSO = {"cc0": "cc0-1.0", "odbl1": "odbl", "odcby1": "odc-by", "pddl1": "pddl"}


def hub_id(licence: str) -> str:
    """A licence that the Hub does not list is "other": the card's text names it."""
    if not licence.strip():
        return "unknown"
    return ({_key(name): name for name in HUB.split()} | ALSO).get(_key(licence), "other")


def _key(licence: str) -> str:
    text = licence.lower()
    for pattern, short in SHORTER.items():
        text = re.sub(pattern, short, text)
    return re.sub(r"[\W_]", "", text)
