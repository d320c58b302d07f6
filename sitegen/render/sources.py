"""Links from a path and line to the code on GitHub, GitLab or Bitbucket."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from sitegen.errors import ConfigError
from sitegen.git import COMMIT, ask_git
from sitegen.project import Project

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

    def file(
        self, path: str, commit: str | None, line: int | None = None, end: int | None = None
    ) -> str | None:
        """The file at that commit, else on the default branch."""
        if _NOT_IN_REPOSITORY.search(path):
            return None
        files, at, to, _ = _SPELLINGS[self.forge]
        revision = commit if commit and COMMIT.fullmatch(commit) else "HEAD"
        anchor = f"{at}{line}{f'{to}{end}' if end and end > line else ''}" if line else ""
        return f"{self.address}/{files}/{revision}/{quote(self.prefix + path.removeprefix('./'))}{anchor}"

    def commit(self, commit: str) -> str | None:
        return f"{self.address}/{_SPELLINGS[self.forge][3]}/{commit}" if COMMIT.fullmatch(commit) else None


def find_sources(project: Project) -> Sources | None:
    """From the settings, else from the git remote, and never with its credentials."""
    site = project.settings.site
    remote = _remote(project) if site.repository is None else site.repository
    parts = _REMOTE.fullmatch(remote.strip()[:500])
    if not parts:
        if site.repository:
            raise ConfigError("site.repository: write an address like https://github.com/team/project.")
        return None
    host = parts["host"].lower().removeprefix("ssh.").removeprefix("altssh.")
    forge: str | None = site.forge or next(filter(host.__contains__, _SPELLINGS), None)
    if forge is None:
        if site.repository:
            raise ConfigError(f"site.forge: say whether {host} is github, gitlab or bitbucket.")
        return None
    on_the_web = parts["scheme"] in ("http", "https")
    origin = f"{parts['scheme']}://{host}{parts['port'] or ''}" if on_the_web else f"https://{host}"
    prefix = (ask_git(project.folder, "rev-parse", "--show-prefix") or "").strip()
    return Sources(f"{origin}/{parts['path']}", forge, prefix)


def _remote(project: Project) -> str:
    listing = ask_git(project.folder, "config", "--get-regexp", r"^remote\..*\.url$") or ""
    remotes = dict(line.partition(" ")[::2] for line in listing.splitlines())
    return remotes.get("remote.origin.url") or next(iter(remotes.values()), "")
