from tempfile import SpooledTemporaryFile

from django.core.handlers.wsgi import WSGIHandler
from uvicorn._types import ASGIReceiveCallable, ASGISendCallable, HTTPScope

from crowd.server import requests
from crowd.server.replies import Reply
from crowd.server.threads import Pools


class Application:
    """An ASGI application around Django's WSGI handler.

    Django's own ASGI handler starts a thread and a database connection for every request, and
    holds a streamed reply whole in memory.
    """

    def __init__(self) -> None:
        self.django, self.pools = WSGIHandler(), Pools()

    async def __call__(
        self, scope: HTTPScope, receive: ASGIReceiveCallable, send: ASGISendCallable
    ) -> None:
        environ = requests.environ_of(scope)
        pool = self.pools.choose(scope["method"], scope["path"], environ.get("CONTENT_TYPE", ""))
        with SpooledTemporaryFile(requests.IN_MEMORY) as body:
            if await requests.read_body(environ, receive, body, self.pools.researchers):
                reply = Reply(self.django, environ, self.pools.files)
                await reply.send(await pool.start(reply.make), receive, send)
