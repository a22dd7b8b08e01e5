import pytest

from annotations.lib.media.read import inspect


@pytest.fixture
def read(tmp_path):
    """Inspect bytes, saved under a name that says nothing true about them."""

    def read(content):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.gif"
        path.write_bytes(content)
        return inspect(path)

    return read
