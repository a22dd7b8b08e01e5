"""Gunicorn, configured for `serve`."""

import gc
import logging
import socket
from typing import Any

from django.conf import settings
from django.core.servers.basehttp import get_internal_wsgi_application
from django.urls import get_resolver

from annotations.lib.errors import Refused
from annotations.lib.signals import language
from annotations.management import scheduler

THREADS = 8


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise Refused(f"Cannot listen on {host}:{port} ({error}). Try another --port.") from error
    # Gunicorn sets this too late for connections made while it starts, whose replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(listener: socket.socket, processes: int) -> None:
    from gunicorn.app.base import BaseApplication

    options: dict[str, Any] = {
        "bind": f"fd://{listener.detach()}",
        "workers": processes,
        "worker_class": "gthread",
        "threads": THREADS,
        "preload_app": True,
        "keepalive": 20,
        "graceful_timeout": 10,
        "loglevel": "warning",
        "forwarded_allow_ips": "",  # CROWD_PROXIES alone decides which headers to believe
        "control_socket_disable": True,
    }
    if not settings.CELERY_BROKER_URL:
        options["post_worker_init"] = lambda worker: scheduler.stand_by()

    class Server(BaseApplication):
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            # Gunicorn's own handler would print workers' links.
            log = logging.getLogger("gunicorn.error")
            log.handlers, log.propagate = [], True
            get_resolver().url_patterns  # noqa: B018  import the views once, before forking
            language.model()  # shared by all processes, and no submission waits for it
            application = get_internal_wsgi_application()
            gc.freeze()  # or each full collection would stall the requests, and copy these pages
            return application

    Server().run()
