"""From a path to bytes, and from bytes to lines."""

import gzip
import io
import zlib
from pathlib import Path

import webencodings

from annotations.lib.errors import Refused
from annotations.lib.reading import limits


def load(path: Path) -> bytes:
    """The file's content, unpacked if it is gzip."""
    try:
        check_size(path.name, path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(limits.MAX_BYTES + 1)
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Refused(f"{path.name} is a damaged gzip file ({error}). Fetch it again.") from None
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    check_size(path.name, len(data))
    return data


def check_size(name: str, size: int) -> None:
    if size > limits.MAX_BYTES:
        raise Refused(f"{name} holds over {limits.MAX_BYTES // 2**20} MB. Import it in parts.")


def check_rows(name: str, count: int) -> None:
    if count > limits.MAX_ROWS:
        raise Refused(f"{name} has over {limits.MAX_ROWS:,} rows. Import it in parts.")


def decode(name: str, data: bytes, encoding: str) -> tuple[str, str]:
    """The text, with every line end as \\n, and the encoding's name. A byte-order mark wins."""
    try:
        text, used = webencodings.decode(data, encoding, errors="strict")
    except LookupError:
        raise Refused(
            f"{encoding!r} is not a known encoding. Give --encoding a name such as windows-1252."
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refused(
            f"{name}, line {line}: not {encoding} text. Save it as UTF-8, or name its encoding, "
            "as in --encoding windows-1252."
        ) from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise Refused(
            f"{name}, line {line}: a NUL character, which text does not hold. Remove it or, "
            "if the file is UTF-16, pass --encoding utf-16le."
        )
    return text, used.name


def split_lines(name: str, text: str) -> list[str]:
    # Not str.splitlines, which also cuts at characters that occur inside sentences.
    check_rows(name, text.count("\n"))
    lines = text.split("\n")
    if max(map(len, lines)) > limits.MAX_LINE:
        number = next(n for n, line in enumerate(lines, 1) if len(line) > limits.MAX_LINE)
        raise Refused(
            f"{name}, line {number}: over {limits.MAX_LINE:,} characters. Put one row on a line."
        )
    return lines


def read_lines(path: Path, encoding: str) -> tuple[list[str], str]:
    """A line-aligned file. Blank lines keep their places, except at the end."""
    text, used = decode(path.name, load(path), encoding)
    if not (text := text.rstrip()):
        raise Refused(f"{path.name} is empty. Check that it was saved completely.")
    return split_lines(path.name, text), used
