"""A phone's link to the server, which can be down or cut requests short."""

import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class Relay(BaseRequestHandler):
    def handle(self):
        link, self.lose_reply = self.server, False
        with suppress(OSError), socket.create_connection(link.upstream) as server:
            threading.Thread(target=self.relay_replies, args=[server], daemon=True).start()
            while (data := self.request.recv(65536)) and not link.down:
                fault = link.faults.pop(0) if link.faults and b"answers=" in data else ""
                self.lose_reply = fault == "lose reply"
                server.sendall(data[:-40] if fault == "cut upload" else data)
                if fault == "cut upload":
                    break
            server.shutdown(socket.SHUT_RDWR)

    def relay_replies(self, server):
        with suppress(OSError):
            while (data := server.recv(65536)) and not self.lose_reply:
                self.request.sendall(data)
            self.request.shutdown(socket.SHUT_RDWR)


@contextmanager
def link_to(url):
    """Set `down`, or list `faults` for the next deliveries of answers."""
    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as link:
        link.daemon_threads, link.block_on_close = True, False
        link.upstream, link.down, link.faults = ("127.0.0.1", urlsplit(url).port), False, []
        link.url = f"http://127.0.0.1:{link.server_address[1]}"
        threading.Thread(target=link.serve_forever, daemon=True).start()
        yield link
        link.shutdown()
