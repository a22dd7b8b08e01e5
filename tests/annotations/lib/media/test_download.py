import socket
import time

import pytest

from annotations.lib.media import download, guard, limits
from annotations.lib.media.limits import Private, Unreachable, Unusable
from tests.media import serving

BODY = bytes(range(256)) * 1024


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0,))
    monkeypatch.setenv("no_proxy", "*")
    with serving({"/a": BODY}) as server:
        yield server


@pytest.fixture
def get(server, tmp_path):
    def get(path, allow_private=True):
        return download.fetch(server.url + path, tmp_path, allow_private=allow_private).read_bytes()

    return get


def test_a_finished_download_is_not_repeated(server, get):
    assert get("/a") == get("/a") == BODY
    assert len(server.asked) == 1


def test_redirects_are_followed_but_not_for_ever(server, get):
    server.pages["/b"] = lambda page: page.answer(302, Location="/a")
    server.pages["/loop"] = lambda page: page.answer(302, Location="/loop")
    server.pages["/ftp"] = lambda page: page.answer(302, Location="ftp://127.0.0.1/a")
    assert get("/b") == BODY
    with pytest.raises(Unusable, match="without end"):
        get("/loop")
    with pytest.raises(Unusable, match="not a valid"):
        get("/ftp")


@pytest.mark.parametrize(
    ("status", "error"), [(404, Unusable), (410, Unusable), (429, Unreachable), (503, Unreachable)]
)
def test_a_dead_link_differs_from_a_busy_server(server, get, status, error):
    server.pages["/b"] = lambda page: page.answer(status)
    with pytest.raises(error, match=str(status)):
        get("/b")


@pytest.mark.parametrize("changed", [False, True])
def test_an_interrupted_download_resumes_unless_the_file_changed(server, get, monkeypatch, changed):
    half = len(BODY) // 2
    monkeypatch.setattr(download, "PAUSES", ())
    server.pages["/b"] = lambda p: p.answer(200, BODY[:half], Content_Length=len(BODY), ETag='"1"')
    with pytest.raises(Unreachable):
        get("/b")

    def rest(page):
        if page.headers["If-Range"] == ('"2"' if changed else '"1"'):
            page.answer(206, BODY[half:], Content_Range=f"bytes {half}-{len(BODY) - 1}/*")
        else:
            page.answer(200, b"new")

    server.pages["/b"] = rest
    assert get("/b") == (b"new" if changed else BODY)
    assert server.asked[-1] == ("/b", f"bytes={half}-")


@pytest.mark.parametrize("length", [len(BODY), None])
def test_too_many_bytes_are_refused_whether_announced_or_not(
    server, get, monkeypatch, tmp_path, length
):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    server.pages["/b"] = lambda page: page.answer(200, BODY, Content_Length=length)
    with pytest.raises(Unusable, match=r"0\.1 MB"):
        get("/b")
    assert not list(tmp_path.glob("*.part"))


def test_a_trickle_is_cut_off_and_never_taken_for_the_whole(server, get, monkeypatch):
    def trickle(page):
        page.answer(200, Content_Length=None)
        for _ in range(500):
            page.wfile.write(b"x")
            time.sleep(0.02)

    monkeypatch.setattr(limits, "MAX_DOWNLOAD_SECONDS", 0.2)
    server.pages["/b"] = trickle
    with pytest.raises(Unreachable, match=r"0\.2 seconds"):
        get("/b")


def test_loopback_is_never_asked_unless_allowed(server, get):
    with pytest.raises(Private):
        get("/a", allow_private=False)
    assert server.asked == []


def test_a_redirect_is_checked_like_the_first_address(server, get, monkeypatch):
    verdicts = iter([True, False])
    monkeypatch.setattr(guard, "is_public", lambda address: next(verdicts))
    with serving({"/a": BODY}) as inner:
        server.pages["/b"] = lambda page: page.answer(302, Location=inner.url + "/a")
        with pytest.raises(Private):
            get("/b", allow_private=False)
        assert (len(server.asked), inner.asked) == (1, [])


def test_a_name_is_looked_up_once_so_it_cannot_change_after_the_check(
    server, monkeypatch, tmp_path
):
    real, names = socket.getaddrinfo, []

    def lookup(host, *args, **options):
        names.append(host)
        return real("127.0.0.1", *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    monkeypatch.setattr(guard, "is_public", lambda address: True)
    path = download.fetch(f"http://gifs.test:{server.server_port}/a", tmp_path)
    assert (path.read_bytes(), names.count("gifs.test")) == (BODY, 1)


def test_a_proxy_is_used_but_not_for_private_targets(server, get, monkeypatch):
    with serving({server.url + "/a": b"by proxy"}) as proxy:
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("http_proxy", proxy.url)
        with pytest.raises(Private):
            get("/a", allow_private=False)
        assert proxy.asked == []
        assert get("/a") == b"by proxy"


def test_which_addresses_are_public():
    private = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1
        ::1 :: fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"""
    public = "93.184.216.34 2606:4700::1 ::ffff:93.184.216.34 64:ff9b::5db8:d822"
    assert list(filter(guard.is_public, (private + " " + public).split())) == public.split()
