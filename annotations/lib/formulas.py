"""Keep text from running as a formula when a spreadsheet opens a CSV file.

A leading apostrophe makes a cell text. Text that already starts with apostrophes and a sign gets
one more, so that reading can always take exactly one away.
"""

import re

FORMULA = re.compile(r"['\s]*[-=+@－＝＋＠]")
NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?")


def guard(text: str) -> str:
    risky = FORMULA.match(text) and not NEGATIVE_NUMBER.fullmatch(text)
    return f"'{text}" if risky else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
