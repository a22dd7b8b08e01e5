from urllib.parse import urlsplit

from annotations.lib.errors import Refused


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")


def require_reachable(public_url: str, service_url: str) -> None:
    """A marketplace's workers are on the internet, unless the marketplace is a local stand-in."""
    if is_loopback(service_url):
        return
    if not public_url.startswith("https://") or is_loopback(public_url):
        raise Refused(
            f"Marketplace workers cannot open {public_url}. "
            "Set CROWD_PUBLIC_URL to the public https address of this server."
        )
