"""Faults at the wire, for either marketplace: a WSGI layer in front of its stand-in."""

import io
import json
import re
import threading
from contextlib import contextmanager

from mturk.sandbox.server import listen

FOREVER = float("inf")


class Wire:
    """Records calls by name, and makes a chosen one fail.

    MTurk's calls are named by operation, Prolific's like "POST /studies/ID/transition/ STOP".

    throttle, 500   refused; nothing happens
    lost            it happens, and the connection drops
    before, after   the caller is kept waiting until `heal`; only "after" has happened
    slow            the caller is kept waiting until `heal`, and then it is answered
    """

    def __init__(self, site):
        self.site = site
        self.calls = []
        self.faults = {}
        self.holding = threading.Event()
        self.healed = threading.Event()

    def fail(self, call, how, times=FOREVER):
        self.holding.clear()
        self.healed.clear()
        self.faults[call] = (how, times)

    def heal(self):
        self.faults.clear()
        self.healed.set()

    def __call__(self, environ, start):
        name = self.name(environ)
        self.calls.append(name)
        how, times = self.faults.get(name, (None, 0))
        if not times:
            return self.site(environ, start)
        self.faults[name] = (how, times - 1)
        if how in ("throttle", "500"):
            return self.refuse(how, "HTTP_X_AMZ_TARGET" in environ, start)
        if how in ("lost", "after"):
            self.site(environ, lambda *_: None)
        if how != "lost":
            self.holding.set()
            self.healed.wait(30)
        if how == "slow":
            return self.site(environ, start)
        raise ConnectionAbortedError  # wsgiref hangs up without a word.

    @staticmethod
    def name(environ):
        body = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        environ["wsgi.input"] = io.BytesIO(body)
        if target := environ.get("HTTP_X_AMZ_TARGET"):
            return target.partition(".")[2]
        path = re.sub("[0-9a-f]{24}", "ID", environ["PATH_INFO"].removeprefix("/api/v1"))
        action = f" {json.loads(body)['action']}" if path.endswith("/transition/") else ""
        return f"{environ['REQUEST_METHOD']} {path}{action}"

    @staticmethod
    def refuse(how, amazon, start):
        if how == "500":
            status, body = "500 Internal Server Error", {"__type": "ServiceFault"}
        elif amazon:
            status = "400 Bad Request"
            body = {"__type": "ThrottlingException", "message": "Rate exceeded"}
        else:
            status, body = "429 Too Many Requests", {"error": {"status": 429}}
        start(status, [("Content-Type", "application/json")])
        return [json.dumps(body).encode()]


@contextmanager
def serve(site):
    """Serve a stand-in on a free loopback port, behind a Wire whose `url` is its address."""
    wire = Wire(site)
    with listen(wire, 0) as server:
        wire.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield wire
        finally:
            wire.heal()
            server.shutdown()
