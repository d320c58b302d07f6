"""Turns the paths that tools write, which are often absolute, into paths in the repository."""

import posixpath
import re
from collections.abc import Sequence

from sitegen.collect.batch import Intake
from sitegen.collect.files import Folder
from sitegen.model import Location
from sitegen.project import find_project_folder
from sitegen.readers.prose import locations_in

# "/srv/a.py", "C:/shop/a.py".
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
# What precedes the path in "file:///srv/a.py" and "file:///C:/shop/a.py".
_FILE_SCHEME = re.compile(r"\Afile://(?:/(?=[A-Za-z]:)|(?=/))")
# Where CI services check out: "/home/runner/work/shop/shop/", "D:/a/shop/shop/", "/github/workspace/".
_CI_CHECKOUT = re.compile(
    r"(?:/(?:home|Users)/runner/work|/__w|[A-Za-z]:/a)/([^/]+)/\1/|/github/workspace/|/builds/[^/]+/[^/]+/"
    r"|/home/vsts/work/\d+/s/|/home/circleci/project/|/opt/atlassian/pipelines/agent/build/"
)


def checkout_hint(folder: Folder) -> dict[str, str]:
    """The hint of a batch that may hold absolute paths: where the project lies on this machine."""
    if "checkout" not in folder.notes:
        folder.notes["checkout"] = find_project_folder(folder.root.original or folder.root.folder).as_posix()
    return {"checkout": str(folder.notes["checkout"])}


def is_absolute(path: str) -> bool:
    return bool(_ABSOLUTE.match(path))


def inside_checkout(path: str, intake: Intake, stated: Sequence[str] = ()) -> str | None:
    """The part of an absolute path below a checkout: one that the tool states, ours, or a CI service's."""
    for checkout in (*stated, intake.batch.hints["checkout"]):
        prefix = checkout.rstrip("/") + "/"
        if prefix != "/" and path.lower().startswith(prefix.lower()):
            return path[len(prefix) :]
    return path[service.end() :] if (service := _CI_CHECKOUT.match(path)) else None


def inside_clone(path: str, intake: Intake) -> str | None:
    """The part below a folder that is named as our checkout is. A guess: a package may have that name too."""
    return path.partition(f"/{posixpath.basename(intake.batch.hints['checkout'])}/")[2] or None


def repository_path(written: str, intake: Intake, stated: Sequence[str] = ()) -> str:
    written = _FILE_SCHEME.sub("", written)
    path = posixpath.normpath(written.replace("\\", "/")) if "://" not in written else written
    if not is_absolute(path):
        return path
    guessed = (place.path for place in locations_in(f"`{path[:400]}`") if path.endswith(place.path))
    return inside_checkout(path, intake, stated) or inside_clone(path, intake) or next(guessed, path)


def place_at(path: str, line: int | None, end: int | None = None, symbol: str | None = None) -> Location:
    """A location, without the lines that tools write for "none": 0, -1, an end before the start."""
    line = line if line and line > 0 else None
    return Location(
        path=path, line=line, end_line=end if line and end and end > line else None, symbol=symbol
    )
