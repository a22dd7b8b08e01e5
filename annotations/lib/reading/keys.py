"""What a pivot's key looks like."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

MOVING = ("gif", "apng", "webp", "mp4", "m4v", "mov", "3gp", "webm", "mkv", "avi")
STILL = ("png", "jpg", "jpeg", "jpe", "jfif", "heic", "heif", "hif", "avif", "bmp", "tif", "tiff")
SUFFIX = rf"\.(?:{'|'.join(MOVING + STILL)})"
NUMBER = r"(?:#[a-z]+)?#\d+"  # of a caption, as in name.jpg#0 or name.jpg#zhc#0
URL = re.compile(r"https?://\S+", re.IGNORECASE)
FILE = re.compile(rf"{SUFFIX}(?:{NUMBER})?\Z", re.IGNORECASE)
FLICKR_NUMBER = re.compile(rf"({SUFFIX}){NUMBER}\Z", re.IGNORECASE)
COCO_PREFIX = re.compile(r"\A(?:COCO_[a-z]+\d{4}_)?(?=\d{12}\Z)0*")
MOST_NAMESAKES = 20


def is_media(cell: str) -> bool:
    return bool(URL.fullmatch(cell) or FILE.search(cell))


def pivot_key(cell: str) -> str:
    """The cell as given, less the caption number of Flickr's `name.jpg#0`."""
    return FLICKR_NUMBER.sub(r"\1", cell) if "#" in cell else cell


def join(parts: list[str]) -> str:
    """A key that spans columns: a folder and a file, or a video and where its clip lies."""
    return ("/" if FILE.search(parts[-1]) else "_").join(filter(None, parts))


def kind(key: str) -> str:
    """Either gif or image, as the key's ending suggests; empty where it does not."""
    suffix = _path(key).rpartition(".")[2].lower()
    return "gif" if suffix in MOVING else "image" if suffix in STILL else ""


def match(keys: Iterable[str], names: Iterable[str], *, any_folder: bool) -> dict[str, str]:
    """The name that each key stands for, leaving out every case of doubt.

    A key matches itself, else the one name with its file name, else with its stem (an id, or a GIF
    saved as MP4). Without `any_folder`, one of the two paths must also end with the other.
    """
    keys, names = list(keys), set(names)
    found = {key: key for key in keys if key in names}
    if not names or len(found) == len(keys):
        return found
    by_stem = defaultdict(list)
    for name in names:
        by_stem[stem(name)].append(name)
    by_path = {_path(name): name for name in names}
    for key in keys:
        near = None if key in found else by_stem.get(stem(key))
        if near and (nearest := _nearest(key, near, by_path, any_folder)):
            found[key] = nearest
    claims = Counter(found.values())
    return {key: name for key, name in found.items() if key == name or claims[name] == 1}


def _nearest(key: str, near: list[str], by_path: dict[str, str], any_folder: bool) -> str:
    parts = _path(key).split("/")
    if len(parts) > 1:
        tails = ("/".join(parts[at:]) for at in range(len(parts)))
        if name := next((by_path[tail] for tail in tails if tail in by_path), None):
            return name
    if len(near) > MOST_NAMESAKES:
        return ""
    if not any_folder and len(parts) > 1:
        near = [name for name in near if _path(name).endswith("/" + _path(key))]
    same = [name for name in near if _path(name).rpartition("/")[2] == parts[-1]]
    alike = same or [name for name in near if kind(key) in ("", kind(name))]
    return alike[0] if len(alike) == 1 else ""


def _path(key: str) -> str:
    if ("%" in key or "?" in key or "#" in key) and URL.fullmatch(key):
        key = unquote(key.partition("#")[0].partition("?")[0])
    return key.replace("\\", "/")


def stem(key: str) -> str:
    stem = FILE.sub("", _path(key).rpartition("/")[2])
    return COCO_PREFIX.sub("", stem).casefold()
