"""What a pivot's key looks like."""

import re
from urllib.parse import unquote

SUFFIXES = ("gif", "png", "apng", "jpg", "jpeg", "webp", "mp4", "m4v", "webm")
SUFFIX = rf"\.(?:{'|'.join(SUFFIXES)})"
URL = re.compile(r"https?://\S+", re.IGNORECASE)
FILE = re.compile(rf"{SUFFIX}(?:#\d+)?\Z", re.IGNORECASE)
FLICKR_NUMBER = re.compile(rf"({SUFFIX})#\d+\Z", re.IGNORECASE)


def is_media(cell: str) -> bool:
    return bool(URL.fullmatch(cell) or FILE.search(cell))


def pivot_key(cell: str) -> str:
    """The cell as given, less the caption number of Flickr's `name.jpg#0`."""
    return FLICKR_NUMBER.sub(r"\1", cell) if "#" in cell else cell


def file_name(key: str) -> str:
    """The last part of a URL or of a path, with either kind of slash."""
    if URL.fullmatch(key):
        key = unquote(key.partition("#")[0].partition("?")[0])
    return key.replace("\\", "/").rpartition("/")[2]
