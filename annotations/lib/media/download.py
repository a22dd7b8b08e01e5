"""Fetch one link to a file, carrying on where an earlier try stopped."""

import errno
import hashlib
import time
from pathlib import Path
from urllib.parse import urlsplit

import requests
from filelock import FileLock

from annotations.lib.media import guard, limits
from annotations.lib.media.limits import Unreachable, Unusable

# Connecting, and each wait for more bytes.
TIMEOUT = (10, 30)
PAUSES = (0.3, 1.2)
HEADERS = {"User-Agent": "PivotCrowd", "Accept-Encoding": "identity"}
PASSING = (407, 408, 416, 425, 429)


def fetch(url: str, folder: Path, *, allow_private: bool = False) -> Path:
    """Download into `folder`. The caller removes the file; what is unfinished stays to resume."""
    folder.mkdir(parents=True, exist_ok=True)
    done = folder / hashlib.sha256(url.encode()).hexdigest()
    part, version = done.with_suffix(".part"), done.with_suffix(".version")
    # A fixed set of locks, so that none has to be removed while another process waits on it.
    with FileLock(folder / f"{done.name[:2]}.lock"):
        if done.exists():
            return done
        try:
            _with_retries(url, part, version, allow_private)
            part.replace(done)
        except Unusable:
            part.unlink(missing_ok=True)
            raise
        finally:
            if not part.exists():
                version.unlink(missing_ok=True)
    return done


def _with_retries(url: str, part: Path, version: Path, allow_private: bool) -> None:
    with guard.session(allow_private, limits.MAX_DOWNLOAD_SECONDS) as client:
        for pause in PAUSES:
            try:
                return _try(client, url, part, version)
            except Unreachable:
                time.sleep(pause)
        return _try(client, url, part, version)


def _try(client: requests.Session, url: str, part: Path, version: Path) -> None:
    headers = dict(HEADERS)
    have = part.stat().st_size if part.exists() and version.exists() else 0
    if have:
        headers |= {"Range": f"bytes={have}-", "If-Range": version.read_text("utf-8")}
    try:
        with client.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
            _save(response, part, version, have)
    except requests.TooManyRedirects as error:
        raise Unusable("the link redirects without end") from error
    except ValueError as error:
        raise Unusable("the link is not a valid http or https address") from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS):
            raise
        host = urlsplit(url).hostname
        if isinstance(error, requests.exceptions.SSLError):
            raise Unreachable(f"no secure connection to {host}") from error
        raise Unreachable(f"no answer, or only part of one, from {host}") from error


def _save(response: requests.Response, part: Path, version: Path, have: int) -> None:
    status, headers = response.status_code, response.headers
    resumed = status == 206 and headers.get("Content-Range", "").startswith(f"bytes {have}-")
    if status != 200 and not resumed:
        if status in (206, 416):
            version.unlink(missing_ok=True)
        passing = status >= 500 or status in (206, *PASSING)
        raise (Unreachable if passing else Unusable)(f"the server answered {status}")
    if not resumed:
        have = 0
        part.write_bytes(b"")
        version.unlink(missing_ok=True)
        # Without a validator, the rest could belong to another file.
        tag = headers.get("ETag", "W/")
        validator = headers.get("Last-Modified") if tag.startswith("W/") else tag
        if validator and "Content-Encoding" not in headers:
            version.write_text(validator, "utf-8")
    if (length := headers.get("Content-Length", "")).isdecimal():
        limits.check_bytes(have + int(length))
    with part.open("ab") as file:
        for chunk in response.iter_content(64 * 1024):
            have += len(chunk)
            limits.check_bytes(have)
            file.write(chunk)
