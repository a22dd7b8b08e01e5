"""Telling whether two workers asked to be paid at the same place."""

import re
import unicodedata

LONGEST = 200
ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*")
SHORTEST_NUMBER = 7
NATIONAL_DIGITS = 10
LONGEST_PHONE_NUMBER = 14


def payee_key(text: str) -> str:
    """The UPI id, e-mail address or number in the text, however it was typed; "" if none.

    Free text such as "cash" has no key, or everyone who wrote it would become one worker.
    """
    if len(text) > LONGEST:
        return ""
    text = unicodedata.normalize("NFKC", text).casefold()
    if address := ADDRESS.search(re.sub(r" ?@ ?", "@", text)):
        return address[0]
    digits = "".join(str(unicodedata.decimal(char)) for char in text if char.isdecimal())
    if len(digits) < SHORTEST_NUMBER:
        return ""
    # A phone number is the same with its country code, a leading zero or neither.
    return digits[-NATIONAL_DIGITS:] if len(digits) <= LONGEST_PHONE_NUMBER else digits
