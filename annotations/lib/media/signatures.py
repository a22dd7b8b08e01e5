"""What a file's first bytes say that it is. Loads no codec."""

import re

CLIPS = {
    "webm": rb"\x1a\x45\xdf\xa3.{,60}webm",
    "mkv": rb"\x1a\x45\xdf\xa3",
    "avi": rb"RIFF....AVI ",
    # MOV and 3GP too. AVIF and HEIC pictures, sound and Canon's raw files share the container.
    "mp4": rb"\0...(?:ftyp(?!avi|he[iv]|m[is]f|M4A|crx)|moov|mdat|wide|free|skip|pnot)",
}
# Not TIFF, which cameras' raw files also start as.
PICTURE = rb"GIF8[79]a|\x89PNG|\xff\xd8\xff|RIFF....WEBP|\0...ftyp(?:avi|he[iv]|m[is]f)"
LENGTH = 80


def clip_format(head: bytes) -> str | None:
    return next((kind for kind, start in CLIPS.items() if re.match(start, head, re.DOTALL)), None)


def is_media(head: bytes) -> bool:
    return bool(re.match(PICTURE, head, re.DOTALL) or clip_format(head))
