"""A list of people to invite, with their payees and what is known about them."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from annotations.lib import payees
from annotations.lib.questions import AGE, AGE_BANDS, DIALECT, GENDER, LONGEST_REPLY, Question
from annotations.lib.reading.columns import Column, one_of, plain, whole_number
from annotations.lib.reading.options import Options
from annotations.lib.reading.table import Row, Table, read_table
from annotations.lib.text import clean

CASH = "cash"
LONGEST_NAME = 100
NOT_SAID, NOT_KNOWN = "prefernottosay", ("", "na", "unknown")  # as `plain` spells them
GENDERS = {
    **dict.fromkeys(["woman", "female", "f"], "woman"),
    **dict.fromkeys(["man", "male", "m"], "man"),
    **dict.fromkeys(["another gender", "other", "non-binary"], "another gender"),
}


def read_roster(path: Path, own: Sequence[Question], country: str, options: Options) -> Table[Row]:
    """The owner's `own` questions head their columns. A reply of "" is "prefer not to say"."""
    parsers: dict[str, Callable[[str], str]] = {AGE: _age, GENDER: one_of(GENDERS), DIALECT: _typed}
    for question in own:
        parse = one_of(question["choices"]) if question["choices"] else _typed
        if question["name"] not in (AGE, GENDER):
            parsers[question["name"]] = parse
    headings = {AGE: ("age band", "age group"), GENDER: ("sex",), DIALECT: ("variety",)}
    accounts = ("upi", "upi id", "account", "account number", "pay to")
    columns = [
        Column("name", ("full name", "worker name", "worker", "speaker", "नाम"), parse=_name),
        Column("payee", accounts, required=False, parse=lambda cell: _payee(cell, country)),
        *(
            Column(name, headings.get(name, ()), False, needs_heading=True, parse=_optional(parse))
            for name, parse in parsers.items()
        ),
    ]
    table = read_table(path, columns, options)
    first: dict[str, int] = {}
    table.layout.refuse(
        (
            (row.line, f"{row['name']} is also on {table.layout.unit} {line}")
            for row in table
            if (line := first.setdefault(row["name"].lower(), row.line)) != row.line
        ),
        "One name gets one link. Tell namesakes apart, for example by their village.",
    )
    return table


def _name(cell: str) -> str:
    if not any(map(str.isalnum, cell)) or len(cell) > LONGEST_NAME:
        raise ValueError(f"must have 1 to {LONGEST_NAME} letters")
    return clean(cell, "")


def _payee(cell: str, country: str) -> str:
    if cell.casefold() == CASH:
        return CASH
    if re.fullmatch(r"\d[.,]\d+E\+?\d+|\d+[.,]00?", cell, re.IGNORECASE):
        raise ValueError("was changed by a spreadsheet. Make its column text, and type it again")
    try:
        return payees.read(cell.lstrip("'"), country).text
    except payees.BadPayee as error:
        raise ValueError(f"cannot be paid. {error}") from None


def _optional(parse: Callable[[str], str]) -> Callable[[str], str | None]:
    """What is not known is left for the worker to be asked."""

    def read(cell: str) -> str | None:
        if plain(cell) in NOT_KNOWN:
            return None
        return "" if plain(cell) == NOT_SAID else parse(cell)

    return read


def _age(cell: str) -> str:
    """A band as we name it, or the years, of which only the band is kept."""
    if (band := re.sub(r"\s*(?:[-–—]|to)\s*", "–", cell)) in AGE_BANDS.values():
        return band
    try:
        years = whole_number(min(AGE_BANDS), 120)(cell)
    except ValueError as error:
        raise ValueError(f"{error}, or one of {', '.join(AGE_BANDS.values())}") from None
    return AGE_BANDS[max(start for start in AGE_BANDS if start <= years)]


def _typed(cell: str) -> str:
    if len(cell) > LONGEST_REPLY:
        raise ValueError(f"is longer than {LONGEST_REPLY} characters")
    return clean(cell, "")
