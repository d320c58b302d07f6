import io
import zipfile

import pytest

from sitegen.publish.bundle import top_folder, zipped

FILES = {"index.html": b"<p>home</p>" * 500, ".nojekyll": b"", "runs/a/index.html": b"a"}


def test_the_zip_holds_every_file_in_one_folder_with_nothing_of_this_machine():
    data = b"".join(zipped(FILES.items(), "shop"))
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert {name: archive.read(name) for name in archive.namelist()} == {
        f"shop/{p}": d for p, d in FILES.items()
    }
    stamps = {
        (entry.date_time, entry.create_system, entry.external_attr >> 16) for entry in archive.infolist()
    }
    assert stamps == {((1980, 1, 1, 0, 0, 0), 3, 0o100644)}
    assert len(data) < 1000


def test_a_file_is_handed_on_before_the_next_is_asked_for():
    files = iter(FILES.items())
    assert b"shop/index.html" in next(zipped(files, "shop"))
    assert len(list(files)) == 2


@pytest.mark.parametrize(
    ("title", "folder"),
    [
        ("Parcel Post", "parcel-post-reviews"),
        ("Code reviews", "code-reviews"),
        ("../..\\con", "con-reviews"),
        ("代码", "reviews"),
        ("a" * 99, "a" * 32 + "-reviews"),
    ],
)
def test_the_top_folder_is_safe_on_every_disk(title, folder):
    assert top_folder(title) == folder
