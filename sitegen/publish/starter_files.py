"""The settings and workflows that a project starts with."""

import importlib.metadata
import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sitegen.errors import InputError, OutputError
from sitegen.project import Project, readable_name
from sitegen.project.git import ask_git
from sitegen.project.settings import CONFIG_NAME
from sitegen.publish.files import replacing
from sitegen.resources import resource_folder

PAGES_WORKFLOW = "sitegen-pages.yml"

_WORKFLOW_NAMES = (PAGES_WORKFLOW, "sitegen-release.yml", "sitegen-gate.yml")
# What a workflow's branch filter would take for a pattern: the "+" of "c++".
_FILTER_SIGN = re.compile(r"[+!]")


def starter_files(
    folder: Path, top: Path, *, source: str | None, public: bool, imports: bool = False
) -> dict[Path, str]:
    """The text of each file for the project in this folder of a repository, by where it belongs."""
    # Other brackets than Jinja's usual, which workflows use for their own expressions.
    templates = Environment(
        loader=FileSystemLoader(resource_folder("templates") / "init"),
        variable_start_string="<<",
        variable_end_string=">>",
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["quoted"] = _quoted
    values = {
        "source": source,
        "public": public,
        "imports": imports,
        "branch": _FILTER_SIGN.sub(r"\\\g<0>", _default_branch(top)),
        "project": readable_name(folder.relative_to(top).as_posix()),
    }
    files = [folder / CONFIG_NAME, *(top / _WORKFLOWS / name for name in _WORKFLOW_NAMES)]
    return {file: templates.get_template(f"{file.name}.jinja").render(values) for file in files}


def create(file: Path, text: str, top: Path) -> bool:
    """Write the file unless something is there, and tell whether we did."""
    if os.path.lexists(file):
        return False
    if not Path(os.path.realpath(file)).is_relative_to(top):
        raise OutputError(f"{file.parent} leads out of the repository, so {file.name} was not written.")
    with replacing(file) as stream:
        stream.write(text.encode())
    return True


def _quoted(text: str) -> str:
    """A YAML string that GitHub takes literally."""
    if "${{" in text or not text.isprintable():
        raise InputError(
            "The install source, branch or project folder holds `${{` or a control character, "
            "which a workflow would not take as plain text."
        )
    return json.dumps(text, ensure_ascii=False)


# What the workflows need to know of the user's repository.

_WORKFLOWS = ".github/workflows"

_SIGNS_OF_PAGES = (b"deploy-pages", b"gh-deploy", b"gh-pages", b"github-pages")


def _default_branch(top: Path) -> str:
    def ask(*arguments: str) -> str:
        return (ask_git(top, *arguments) or "").strip()

    usual = (name for name in ("main", "master") if ask("rev-parse", "--verify", f"refs/heads/{name}"))
    return (
        ask("symbolic-ref", "refs/remotes/origin/HEAD").removeprefix("refs/remotes/origin/")
        or next(usual, "")
        or ask("symbolic-ref", "HEAD").removeprefix("refs/heads/")
        or "main"
    )


def workflows_that_deploy_pages(top: Path) -> list[str]:
    names = []
    for file in sorted((top / _WORKFLOWS).glob("*.y*ml")):
        with suppress(OSError):
            if file.is_file() and any(sign in file.read_bytes() for sign in _SIGNS_OF_PAGES):
                names.append(file.name)
    return names


def uncommitted_roots(project: Project) -> list[str]:
    """The roots of which git holds no file, so that a workflow would not find them."""
    return [root.name for root in project.roots if ask_git(root.folder, "ls-files") == ""]


# Where a workflow can install sitegen from. It is not on PyPI, so its bare name must never be used.

# Git's short form of an SSH address: "git@github.com:acme/sitegen.git".
_SCP_ADDRESS = re.compile(r"^(?P<host>[\w.-]+@[\w.-]+):(?!//)/?")
# Whoever is named before the host: "user:token@". SSH's usual "git@" is no secret.
_LOGIN = re.compile(r"(?<=://)(?!git@[^/@]*/)[^/]*@")
# Signed addresses carry their secret here: "?token=abc".
_QUERY = re.compile(r"\?[^#]*")
_PACKAGE_SUFFIXES = (".whl", ".zip", ".tar.gz", ".tgz")
# A package's name, perhaps with a version: "review-sitegen==1.0.0".
_NAME = re.compile(r"review[-_.]sitegen *(?:[<>=!~].*)?", re.IGNORECASE)


@dataclass(frozen=True)
class InstallSource:
    """What to hand to `pip install`, or None where we cannot tell, and what the user must know about it."""

    requirement: str | None
    warnings: tuple[str, ...] = ()


_UNKNOWN = InstallSource(
    None,
    (
        "This sitegen was not installed from a place that GitHub can reach, so the workflows cannot install "
        "it yet. Set the repository variable SITEGEN_SOURCE to its address, such as "
        "git+https://github.com/OWNER/sitegen@TAG, or delete them and run init again with --install-from.",
    ),
)


def named_source(name: str, repository: Path) -> InstallSource:
    """The source that the user asked for."""
    name = name.strip()
    if _is_remote(name):
        return _remote(name)
    if _NAME.fullmatch(name) and not os.path.exists(name):  # noqa: PTH110 - unlike Path.exists, it never raises
        warning = f"pip will look for {name} in its package index. Make sure that the package there is yours."
        return InstallSource(name, (warning,))
    warning = f"{name} is not in this repository, so only a runner that has that path can install from it."
    return _in_repository(_as_path(name), repository) or InstallSource(name, (warning,))


def installed_source(repository: Path) -> InstallSource:
    """Where this copy came from, as its installer recorded it."""
    try:
        record = json.loads(
            importlib.metadata.distribution("review-sitegen").read_text("direct_url.json") or ""
        )
    except (importlib.metadata.PackageNotFoundError, ValueError):
        return _UNKNOWN
    match record:
        case {"url": str(url), "vcs_info": {"vcs": str(system), "commit_id": str(commit)}}:
            pin, prefix = f"@{commit}", f"{system}+"
        case {"url": str(url)}:
            pin = prefix = ""
        case _:
            return _UNKNOWN
    if folder := record.get("subdirectory"):
        pin += f"#subdirectory={folder}"
    if _is_remote(url):
        return _remote(f"{prefix}{url}{pin}")
    place = _as_path(url)
    return (None if pin else _in_repository(place, repository)) or _clone_origin(place, pin) or _UNKNOWN


def _is_remote(address: str) -> bool:
    return bool(_SCP_ADDRESS.match(address)) or ("://" in address and "file://" not in address)


def _as_path(address: str) -> Path:
    is_url = address.startswith("file://")
    return Path(os.path.realpath(url2pathname(urlsplit(address).path) if is_url else address))


def _remote(address: str, *warnings: str) -> InstallSource:
    address = _SCP_ADDRESS.sub(r"ssh://\g<host>/", address)
    clean = _QUERY.sub("", _LOGIN.sub("", address))
    if clean != address:
        warnings += (
            "The login or query in sitegen's address was left out of the workflows, as it may be a secret. "
            "If the address is private, give them access to it.",
        )
    if "ssh://" in clean:
        warnings += (
            "The workflows install sitegen over SSH, so they need a key. An https address does not.",
        )
    is_package = clean.partition("#")[0].endswith(_PACKAGE_SUFFIXES)
    if clean.startswith(("https://", "http://", "ssh://", "git://")) and not is_package:
        clean = f"git+{clean}"
    return InstallSource(clean, warnings)


def _in_repository(place: Path, repository: Path) -> InstallSource | None:
    if not (place.is_relative_to(repository) and os.path.exists(place)):  # noqa: PTH110
        return None
    path = place.relative_to(repository).as_posix()
    requirement = path if path == "." else f"./{path}"
    if ask_git(repository, "ls-files", "--", path):
        return InstallSource(requirement)
    return InstallSource(requirement, (f"Commit {path}, since the workflows install sitegen from there.",))


def _clone_origin(place: Path, pin: str) -> InstallSource | None:
    """A local clone stands for the repository that it was cloned from."""
    if not os.path.lexists(place / ".git"):
        return None
    origin = (ask_git(place, "config", "--get", "remote.origin.url") or "").strip()
    commit = (ask_git(place, "rev-parse", "HEAD") or "").strip()
    if not (commit and _is_remote(origin)):
        return None
    warning = "sitegen was installed from a local clone. Make sure that its commit is pushed to its origin."
    return _remote(origin + (pin or f"@{commit}"), warning)
