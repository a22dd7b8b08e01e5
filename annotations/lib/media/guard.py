"""An HTTP session for links that strangers wrote: public addresses only, and a hard deadline."""

import ipaddress
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.utils import select_proxy
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool

from annotations.lib.media.limits import Private, Unreachable

# IPv6 ranges whose last 32 bits name an IPv4 host: mapped, compatible and NAT64.
CARRY_IPV4 = [ipaddress.ip_network(net) for net in ("::ffff:0:0/96", "::/96", "64:ff9b::/96")]


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in CARRY_IPV4):
            address = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
        elif address.is_site_local:
            return False
        else:
            address = address.sixtofour or address
    return address.is_global and not address.is_multicast and not address.is_reserved


def resolve(host: str, allow_private: bool) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not allow_private and not all(map(is_public, addresses)):
        raise Private(f"{host} is a private address")
    return addresses


@contextmanager
def session(allow_private: bool, seconds: float) -> Iterator[requests.Session]:
    """Every connection, a redirect's too, goes to the very address that was checked."""
    sockets: list[socket.socket] = []
    expired = threading.Event()

    def cut_off() -> None:
        # A read timeout alone never fires on a server that sends a byte now and then.
        expired.set()
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def guarded(pool: Any, check: bool) -> type:
        class Connection(pool.ConnectionCls):
            def _new_conn(self) -> socket.socket:
                made = _connect(resolve(self.host, allow_private or not check), self)
                # TLS takes the socket over, so the timer needs a handle of its own.
                sockets.append(stack.enter_context(made.dup()))
                if expired.is_set():
                    cut_off()
                return made

        return type(pool.__name__, (pool,), {"ConnectionCls": Connection})

    def pools(check: bool) -> dict[str, type]:
        return {
            "http": guarded(HTTPConnectionPool, check),
            "https": guarded(HTTPSConnectionPool, check),
        }

    class Adapter(HTTPAdapter):
        def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
            manager = super().proxy_manager_for(proxy, **options)
            if proxy.startswith("http"):
                manager.pool_classes_by_scheme = pools(check=False)
            return manager

        def send(self, request: Any, *args: Any, **options: Any) -> requests.Response:
            # The operator's own proxy may be private; what it is asked to fetch may not.
            if not allow_private and select_proxy(request.url, options.get("proxies")):
                resolve(urlsplit(request.url).hostname, allow_private)
            response = super().send(request, *args, **options)
            if response.is_redirect:
                # requests would read a redirect's body into memory, however long.
                response.raw.close()
            return response

    timer = threading.Timer(seconds, cut_off)
    timer.daemon = True
    with ExitStack() as stack, requests.Session() as client:
        adapter = Adapter()
        adapter.poolmanager.pool_classes_by_scheme = pools(check=True)
        client.mount("http://", adapter)
        client.mount("https://", adapter)
        client.max_redirects = 10
        timer.start()
        try:
            yield client
        finally:
            timer.cancel()
            if expired.is_set():
                raise Unreachable(f"took over the limit of {seconds:g} seconds")


def _connect(addresses: list[str], connection: Any) -> socket.socket:
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, connection.port), connection.timeout)
    return socket.create_connection((addresses[-1], connection.port), connection.timeout)
