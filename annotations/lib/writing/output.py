"""Write a file whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from annotations.lib.errors import Refused

STANDARD_OUTPUT = (None, "-", "/dev/stdout")


def write(chunks: Iterable[bytes], path: str | Path | None = None, stdout: Any = None) -> None:
    """`stdout` is a command's own, which call_command may have pointed at a text stream."""
    if path in STANDARD_OUTPUT and stdout is not None and not hasattr(stdout, "buffer"):
        stdout.write(b"".join(chunks).decode())
        return
    with output_file(path) as file:
        file.writelines(chunks)


@contextmanager
def output_file(path: str | Path | None) -> Iterator[BinaryIO]:
    """A binary file that takes its name only once the block has ended well.

    No path, or "-", is standard output. Pipes and devices are written directly.
    """
    try:
        if path is None or str(path) in STANDARD_OUTPUT:
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif _is_stream(Path(path)):
            with Path(path).open("ab") as file:
                yield file
        else:
            with _replacing(Path(path).resolve()) as file:
                yield file
    except BrokenPipeError:
        raise  # no failure: the reader has enough, as with `| head`
    except OSError as error:
        raise cannot_write(path or "standard output", error) from None


def cannot_write(path: str | Path, error: OSError) -> Refused:
    return Refused(f"Cannot write {path}: {error.strerror or error}. Choose another --output.")


def _is_stream(path: Path) -> bool:
    return path.parent == Path("/dev/fd") or (path.exists() and not path.is_file())


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
