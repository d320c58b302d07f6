"""A run's locations, as paths in the repository."""

import posixpath
import re
from urllib.parse import unquote

from sitegen.model import Location, Snippet
from sitegen.readers.code_paths import inside_checkout, inside_clone, is_absolute, place_at, repository_path
from sitegen.readers.fields import Fields
from sitegen.text.encoding import printable

# What precedes the path of a file: "file://", "file://localhost", and the slash in "file:///C:/".
_FILE_SCHEME = re.compile(r"\Afile:(?://(?:localhost)?)?(?:/(?=[A-Z](?::|%3A)))?", re.IGNORECASE)
# A file's host: "file://builder/work/". Some tools write a relative path so: "file://src/a.py".
_HOST = re.compile(r"file://\w[\w.$-]*(?=/)", re.IGNORECASE)
_LONGEST_CHAIN = 20


class Places:
    def __init__(self, run: Fields, invocations: list[Fields]) -> None:
        self._intake = run.intake
        self._bases = run.object("originalUriBaseIds")
        artifacts = run.value("artifacts")
        self._artifacts = artifacts if isinstance(artifacts, list) else []
        self._paths: dict[tuple[str, str | None], str] = {}
        bases = [self._bases.nested(base) for base in self._bases.raw.values()]
        # A base is never relative in that way, so it tells which names are hosts.
        self._hosts = {host[0] for base in bases if (host := _HOST.match(base.text("uri") or ""))}
        mapped = [source.object("mappedTo") for source in run.objects("versionControlProvenance")]
        self._checkouts = self._absolute(mapped)
        # These may be folders inside the repository, so they count only where no checkout is known.
        others = [*bases, *(invocation.object("workingDirectory") for invocation in invocations)]
        self._folders = sorted(self._absolute(others), key=len)

    def of(self, location: Fields) -> Location | None:
        physical = location.object("physicalLocation")
        path = self._path(physical.object("artifactLocation"))
        if path in ("", "."):
            return None
        region = physical.object("region")
        return place_at(path, region.integer("startLine"), region.integer("endLine"), symbol_of(location))

    def snippet(self, location: Fields, place: Location | None) -> Snippet | None:
        for key in ("region", "contextRegion"):
            region = location.object("physicalLocation").object(key)
            code = region.object("snippet").value("text")
            if isinstance(code, str) and code.strip():
                line = max(region.integer("startLine") or 0, 0) or None
                path, language = place.path if place else None, region.text("sourceLanguage")
                return Snippet(code=code.rstrip(), path=path, line=line, language=language)
        return None

    def _path(self, artifact: Fields) -> str:
        index = None if artifact.text("uri") else artifact.integer("index")
        if index is not None and 0 <= index < len(self._artifacts):
            artifact = artifact.nested(self._artifacts[index]).object("location")
        key = (artifact.text("uri") or "", artifact.text("uriBaseId"))
        if key not in self._paths:
            self._paths[key] = self._relative(*self._resolve(*key)) if key[0] else ""
        return self._paths[key]

    def _relative(self, top: str, below: str) -> str:
        if not top:
            return repository_path(below, self._intake)
        whole = posixpath.normpath(posixpath.join(top, below))
        if inside := inside_checkout(whole, self._intake, self._checkouts):
            return inside
        # Below the scanned folder, one with the project's name is a package, as in "src/shop/a.py".
        scanned = top if below else next(filter(whole.startswith, self._folders), whole)
        if inside_clone(posixpath.join(scanned, "."), self._intake):
            return inside_clone(whole, self._intake) or ""
        return repository_path(below or whole, self._intake, self._folders)

    def _resolve(self, uri: str, base_id: str | None) -> tuple[str, str]:
        """The absolute path that a chain of bases ends in, if any, and the relative path below it."""
        below = ""
        seen: set[str] = set()
        while not is_absolute(step := self._decoded(uri)):
            if seen and "://" in step:
                return "", below  # The address of the repository on the web.
            below = posixpath.join(step, below) if below else step
            if base_id is None or base_id not in self._bases.raw:
                return "", below
            if base_id in seen or len(seen) > _LONGEST_CHAIN:
                message = f"The `uriBaseId` {base_id} never resolves, so paths under it may be wrong."
                self._intake.warn("dangling-reference", message, self._bases.file, self._bases.agent)
                return "", below
            seen.add(base_id)
            base = self._bases.nested(self._bases.raw[base_id])
            uri, base_id = base.text("uri") or "", base.text("uriBaseId")
        return step, below

    def _absolute(self, artifacts: list[Fields]) -> list[str]:
        resolved = (self._resolve(item.text("uri") or "", item.text("uriBaseId")) for item in artifacts)
        return [posixpath.join(top, below) for top, below in resolved if top]

    def _decoded(self, uri: str) -> str:
        if (host := _HOST.match(uri)) and host[0] in self._hosts:
            uri = f"file://{uri[host.end() :]}"
        return printable(unquote(_FILE_SCHEME.sub("", uri))).replace("\\", "/")


def symbol_of(location: Fields) -> str | None:
    names = (logical.text("fullyQualifiedName", "name") for logical in location.objects("logicalLocations"))
    return next(filter(None, names), None)
