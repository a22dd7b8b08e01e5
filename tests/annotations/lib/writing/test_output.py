import os

import pytest

from annotations.lib.errors import Refused
from annotations.lib.writing import write


def failing():
    yield b"half"
    raise Refused("stop")


def test_a_failed_export_leaves_what_was_there(tmp_path):
    write([b"whole"], tmp_path / "old.csv")
    for name in ("old.csv", "new.csv"):
        with pytest.raises(Refused, match="stop"):
            write(failing(), tmp_path / name)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"old.csv": b"whole"}


def test_a_link_and_its_targets_permissions_survive(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    write([b"new"], tmp_path / "link")
    assert (tmp_path / "real").read_bytes() == b"new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("path", [None, "-", "/dev/stdout"])
def test_standard_output(capfd, path):
    write(["நாய்".encode()], path)
    assert capfd.readouterr().out == "நாய்"


def test_a_named_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    end = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write([b"rows"], pipe)
    assert os.read(end, 10) == b"rows"
    os.close(end)


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(Refused, match="is a folder"):
        write([b"rows"], tmp_path)
