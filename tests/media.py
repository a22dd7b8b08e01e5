"""Small pictures and clips made on the spot, and a loopback server to fetch them from."""

import io
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image


def frames(count=4, size=(32, 24), shade=0):
    """Flat frames whose red channel is 20 times their index."""
    return [Image.new("RGB", size, (20 * index, shade, 200)) for index in range(count)]


def saved(images, format="GIF", **options):
    out = io.BytesIO()
    if len(images) > 1:
        options = {"save_all": True, "append_images": images[1:], "duration": 100} | options
    images[0].save(out, format, **options)
    return out.getvalue()


def gif(shade=0, count=4, size=(32, 24)):
    return saved(frames(count, size, shade))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers.get("Range")))
        page = self.server.pages.get(self.path)
        if callable(page):
            page(self)
        else:
            self.answer(404 if page is None else 200, page or b"")

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@contextmanager
def serving(pages):
    """`pages` maps a path to bytes, or to a function of the handler."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.pages, server.asked = pages, []
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.handle_error = lambda *args: None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
