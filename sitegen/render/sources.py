"""Links from a path and line to the code on GitHub, GitLab or Bitbucket."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from sitegen.errors import ConfigError
from sitegen.project import Codebase, Project
from sitegen.project.git import COMMIT
from sitegen.project.settings import SiteSettings

# Per forge: the path to a file, the anchor of a line, how a range goes on, and the path to a commit.
_SPELLINGS = {
    "github": ("blob", "#L", "-L", "commit"),
    "gitlab": ("-/blob", "#L", "-", "-/commit"),
    "bitbucket": ("src", "#lines-", ":", "commits"),
}
# https://user:token@host:8443/team/repo.git, ssh://git@host:22/team/repo or git@host:team/repo.git
_REMOTE = re.compile(
    r"(?:(?P<scheme>[a-z+]+)://)?(?:.*@)?(?P<host>[\w.-]+)(?(scheme)(?P<port>:\d+)?/|:/?)"
    r"(?P<path>[\w./~%+-]+?)(?:\.git)?/?",
    re.ASCII,
)
# What cannot be a file of the repository: "/etc/x", "~/x", "C:/x", "../x", "src/*.py", "a.py, b.py".
_NOT_IN_REPOSITORY = re.compile(r"^[/~]|(?:^|/)\.{2,}(?:/|$)|[:*…\n]|, ")


@dataclass(frozen=True)
class Sources:
    address: str
    forge: str
    prefix: str = ""  # The project's folder inside the repository.
    repeats_prefix: bool = False  # That folder has one of its own name, as `shop/shop/`.

    def file(
        self, path: str, commit: str | None, line: int | None = None, end: int | None = None
    ) -> str | None:
        """The file at that commit, else on the default branch."""
        if _NOT_IN_REPOSITORY.search(path):
            return None
        # Reviewers of a project in a folder start their paths there, or at the repository's top.
        inside = path.removeprefix("./")
        inside = inside if self.repeats_prefix else inside.removeprefix(self.prefix)
        files, at, to, _ = _SPELLINGS[self.forge]
        revision = commit if commit and COMMIT.fullmatch(commit) else "HEAD"
        anchor = f"{at}{line}{f'{to}{end}' if end and end > line else ''}" if line else ""
        return f"{self.address}/{files}/{revision}/{quote(self.prefix + inside)}{anchor}"

    def place(self, place: str) -> str | None:
        """Today's file, from a piece of evidence: `src/pay.py:31`."""
        path, _, line = place.rpartition(":")
        return self.file(path, None, int(line)) if line.isdecimal() else self.file(place, None)

    def commit(self, commit: str) -> str | None:
        return f"{self.address}/{_SPELLINGS[self.forge][3]}/{commit}" if COMMIT.fullmatch(commit) else None


def find_sources(project: Project) -> dict[str, Sources | None]:
    """By root. Under "" are those of a run whose root is gone."""
    by_root: dict[str, Sources | None] = {}
    for codebase in project.codebases:
        # The address in the settings is the project's own, but "" turns all links off.
        site = project.settings.site
        is_own = codebase.folder == project.folder or len(project.codebases) == 1 or site.repository == ""
        sources = _sources_of(
            codebase, site if is_own else site.model_copy(update={"repository": None}), is_own
        )
        by_root.setdefault("", sources)
        by_root.update((root.name, sources) for root in codebase.roots)
    return by_root


def _sources_of(codebase: Codebase, site: SiteSettings, is_own: bool) -> Sources | None:
    """From the settings, else from the git remote, and never with its credentials."""
    remote = _remote(codebase) if site.repository is None else site.repository
    parts = _REMOTE.fullmatch(remote.strip()[:500])
    if not parts:
        if site.repository:
            raise ConfigError("site.repository: write an address like https://github.com/team/project.")
        return None
    host = parts["host"].lower().removeprefix("ssh.").removeprefix("altssh.")
    by_name = next(filter(host.__contains__, _SPELLINGS), None)
    forge: str | None = (site.forge or by_name) if is_own else (by_name or site.forge)
    if forge is None:
        if site.repository:
            raise ConfigError(f"site.forge: say whether {host} is github, gitlab or bitbucket.")
        return None
    on_the_web = parts["scheme"] in ("http", "https")
    origin = f"{parts['scheme']}://{host}{parts['port'] or ''}" if on_the_web else f"https://{host}"
    prefix = codebase.git.prefix
    return Sources(f"{origin}/{parts['path']}", forge, prefix, (codebase.folder / prefix).is_dir())


def _remote(codebase: Codebase) -> str:
    listing = codebase.git.ask("config", "--get-regexp", r"^remote\..*\.url$") or ""
    remotes = dict(line.partition(" ")[::2] for line in listing.splitlines())
    return remotes.get("remote.origin.url") or next(iter(remotes.values()), "")
