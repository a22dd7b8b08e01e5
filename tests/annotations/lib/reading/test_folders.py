import zipfile

import pytest

from annotations.lib.reading.catalogue import read_catalogue
from tests.media import gif

FILES = {"A.MOV": b"", "b.heic": b"", "no ending": gif(), "नाव.gif": gif(), "notes.pdf": b"%PDF-"}


@pytest.mark.parametrize("zipped", [False, True])
def test_media_is_found_by_ending_or_content_and_the_rest_is_named(tmp_path, zipped):
    path = tmp_path / "media"
    if zipped:
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in FILES.items():
                archive.writestr(name.replace("नाव", "123456789"), content)
        # As on macOS: UTF-8, without the flag that says so.
        path.write_bytes(path.read_bytes().replace(b"123456789", "नाव".encode()))
    else:
        path.mkdir()
        for name, content in FILES.items():
            (path / name).write_bytes(content)
    for _ in range(2):
        table = read_catalogue(path, tmp_path / "store", language="en").captions
        assert [caption.pivot for caption in table] == [*FILES][:4]
        assert "found no picture or clip in notes.pdf" in str(table.layout)
