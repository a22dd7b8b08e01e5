from ipaddress import ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """The visitor's address, as told by the trusted proxies and not by the visitor."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [*filter(None, map(str.strip, forwarded)), request.META.get("REMOTE_ADDR", "")]
    address = hops[max(-len(hops), -1 - settings.PROXIES)]
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if parsed.version == 4 or (mapped := parsed.ipv4_mapped) is not None:
        return str(parsed if parsed.version == 4 else mapped)
    return str(ip_network((parsed, 64), strict=False))  # one phone has a whole /64


def client_ip(request: HttpRequest) -> str:
    """The same as a bare address, which is what the record of failed logins can hold."""
    return client_address(request).partition("/")[0]
