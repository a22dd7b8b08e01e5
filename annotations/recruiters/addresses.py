import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from annotations.lib.errors import Refused


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def require_address(url: str, setting: str) -> None:
    """It appears in pages, headers and messages, so it may hold no password or oddity."""
    if not re.fullmatch(r"https?://([\w.-]+|\[::1\])(:\d{1,5})?(/[\w./-]*)?", url, re.ASCII):
        raise Refused(f"{setting} must be an address such as http://127.0.0.1:8100.")


def require_reachable(public_url: str, service_url: str) -> None:
    """A marketplace's workers are on the internet, unless the marketplace is a local stand-in."""
    if is_loopback(service_url):
        return
    if not public_url.startswith("https://") or is_loopback(public_url):
        raise Refused(
            f"Marketplace workers cannot open {public_url}. "
            "Set CROWD_PUBLIC_URL to the public https address of this server."
        )
