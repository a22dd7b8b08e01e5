"""The sandbox over HTTP: the requester's API at POST /, and the pages that a worker sees."""

import json
import re
import threading
from collections.abc import Callable, Iterable
from socketserver import ThreadingMixIn
from typing import Any
from urllib.parse import urlencode
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse, HttpResponseRedirect, JsonResponse
from django.template.loader import render_to_string

from mturk.recruiter import PREVIEW
from mturk.sandbox import operations, rules
from mturk.sandbox.market import Market
from mturk.sandbox.rules import Fault

DEFAULT_WORKER = "AWORKER1:IN"


class Site:
    """A WSGI application that answers one request at a time."""

    def __init__(self) -> None:
        self.lock = threading.Lock()

    def respond(self, request: WSGIRequest) -> HttpResponse:
        raise NotImplementedError

    def __call__(self, environ: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        request = WSGIRequest(environ)
        with self.lock:
            response = self.respond(request)
        cookies = [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
        start(f"{response.status_code} {response.reason_phrase}", [*response.items(), *cookies])
        return [response.content]


class Sandbox(Site):
    def __init__(self, market: Market) -> None:
        super().__init__()
        self.market = market

    def respond(self, request: WSGIRequest) -> HttpResponse:
        if "X-Amz-Target" in request.headers:
            return self.api(request)
        # The cookie stands for the worker's Amazon login.
        worker, _, country = request.COOKIES.get("sandbox_worker", DEFAULT_WORKER).partition(":")
        context: dict[str, Any] = {"worker": worker, "country": country}
        try:
            return self.page(request, worker, country, context)
        except Fault as fault:
            return HttpResponse(_render("message", context | {"message": fault}), status=400)

    def api(self, request: WSGIRequest) -> HttpResponse:
        prefix, _, operation = request.headers["X-Amz-Target"].partition(".")
        try:
            if not request.headers.get("Authorization", "").startswith("AWS4-HMAC-SHA256 "):
                raise Fault("", "Unsigned request.", kind="MissingAuthenticationTokenException")
            if prefix != rules.model().metadata["targetPrefix"]:
                raise Fault("", "Not an MTurk operation.", kind="UnknownOperationException")
            reply, status = operations.run(self.market, operation, _json(request.body)), 200
        except Fault as fault:
            code = f"AWS.MechanicalTurk.{fault.code}"
            reply = {"__type": fault.kind, "Message": str(fault), "TurkErrorCode": code}
            status = 400
        return JsonResponse(reply, status=status, content_type="application/x-amz-json-1.1")

    def page(
        self, request: WSGIRequest, worker: str, country: str, context: dict[str, Any]
    ) -> HttpResponse:
        market = self.market
        match request.method, request.path.strip("/").split("/"):
            case "GET", [""]:
                hits = [market.hit(hit_id) for hit_id in market.hits]
                context["open"] = [
                    hit
                    for hit in hits
                    if worker in hit.accepted
                    or (
                        market.status(hit) == "Assignable"
                        and all(done["WorkerId"] != worker for done in hit.assignments)
                    )
                ]
                context["done"] = [
                    (hit, done)
                    for hit in hits
                    for done in hit.assignments
                    if done["WorkerId"] == worker
                ]
                context["bonuses"] = [b for b in market.bonuses if b["WorkerId"] == worker]
                return HttpResponse(_render("index", context))
            case "POST", ["login"]:
                login = f"{request.POST.get('worker')}:{request.POST.get('country')}".upper()
                if not re.fullmatch("A[A-Z0-9]{1,63}:[A-Z]{2}", login):
                    raise Fault("", "A worker id is A, then letters or digits; a country is IN.")
                response = HttpResponseRedirect("/")
                response.set_cookie("sandbox_worker", login)
                return response
            case "GET", ["hits", hit_id]:
                hit = market.hit(hit_id)
                query = {"assignmentId": PREVIEW, "hitId": hit_id}
                if held := hit.accepted.get(worker):
                    query |= {"assignmentId": held["AssignmentId"], "workerId": worker}
                    query["turkSubmitTo"] = f"http://{request.headers['Host']}"
                frame = hit.url + ("&" if "?" in hit.url else "?") + urlencode(query)
                context |= {"hit": hit, "frame": frame, "accepted": bool(held)}
                return HttpResponse(_render("hit", context))
            case "POST", ["hits", hit_id, "accept"]:
                market.accept(hit_id, worker, country)
                return HttpResponseRedirect(f"/hits/{hit_id}")
            case "POST", ["hits", hit_id, "return"]:
                market.give_back(hit_id, worker)
                return HttpResponseRedirect("/")
            case "POST", ["mturk", "externalSubmit"]:
                # A cross-site post carries no cookie, so the assignment's holder is taken as read.
                market.submit({name: str(request.POST[name]) for name in request.POST})
                return HttpResponse(_render("message", {"message": "HIT submitted."}))
        raise Fault("", "The sandbox has no such page.")


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64


class _Quiet(WSGIRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        """A line for each of 500 HITs would bury the address that the command prints."""


def listen(application: Callable[..., Iterable[bytes]], port: int) -> WSGIServer:
    return make_server("127.0.0.1", port, application, _Server, _Quiet)


def _json(body: bytes) -> dict[str, Any]:
    try:
        return json.loads(body)
    except ValueError:
        raise Fault("", "The body is not JSON.", kind="SerializationException") from None


def _render(name: str, context: dict[str, Any]) -> str:
    return render_to_string(f"mturk/{name}.html", context)
