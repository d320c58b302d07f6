"""The site's stylesheets, scripts and logo. No other module knows Material's files."""

import re
from collections.abc import Iterator
from importlib import metadata, util
from pathlib import Path
from urllib.parse import quote

from sitegen.errors import ConfigError
from sitegen.project import Project
from sitegen.resources import resource_folder

ADDRESS_SCRIPT = "assets/address.js"
SITE_SCRIPT = "assets/site.js"
_STYLES = ("tokens", "frame", "parts", "prose", "charts", "pages", "print")
_SCRIPTS = (
    "page",
    "theme",
    "words",
    "data",
    "search",
    "lists",
    "facets",
    "explorer",
    "actions",
    "triage",
    "moved",
    "charts",
    "keys",
)
_LOGO_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp")
# How our stylesheets ask for one of Material's icons: icon(magnify).
_ICON = re.compile(r"\bicon\(([a-z-]+)\)")
# The palette's dark colours: [data-md-color-scheme=slate]{color-scheme:dark;...}
_DARK_COLOURS = re.compile(r"\[data-md-color-scheme=slate\](\{[^}]*\})")
_SOURCE_MAP = re.compile(r"/\*# sourceMappingURL=[^*]*\*/")


def logo_url(project: Project) -> str:
    logo = project.settings.site.logo
    return f"assets/logo{Path(logo).suffix.lower()}" if logo else "assets/icon.svg"


def stylesheet_urls(project: Project) -> tuple[str, ...]:
    extra = ("assets/extra.css",) if project.settings.site.extra_css else ()
    return ("assets/material.css", "assets/site.css", *extra)


def assets(project: Project) -> Iterator[tuple[str, bytes]]:
    site = project.settings.site
    yield "assets/material.css", _material_css().encode()
    yield "assets/site.css", _ICON.sub(_icon_url, _joined("css", _STYLES)).encode()
    yield ADDRESS_SCRIPT, static_text("js/address.js").encode()
    yield SITE_SCRIPT, _joined("js", _SCRIPTS).encode()
    yield "assets/licenses.txt", _licences().encode()
    if site.extra_css:
        yield "assets/extra.css", b"\n".join(_own_file(project, "extra_css", name) for name in site.extra_css)
    if site.logo and Path(site.logo).suffix.lower() not in _LOGO_SUFFIXES:
        raise ConfigError(f"site.logo: {site.logo} should end in one of {', '.join(_LOGO_SUFFIXES)}.")
    logo = _own_file(project, "logo", site.logo) if site.logo else static_text("icon.svg").encode()
    yield logo_url(project), logo


def static_text(path: str) -> str:
    return (resource_folder("static") / path).read_text(encoding="utf-8")


def _joined(kind: str, names: tuple[str, ...]) -> str:
    return "\n".join(static_text(f"{kind}/{name}.{kind}") for name in names)


def _own_file(project: Project, key: str, name: str) -> bytes:
    """A file that the settings name. They may come from a pull request, so it must lie in the project."""
    try:
        file = (project.folder / name).resolve()
        if file.is_relative_to(project.folder) and file.is_file():
            if key == "extra_css" and file.suffix.lower() != ".css":
                raise ConfigError(f"site.extra_css: {name} should end in .css.")
            return file.read_bytes()
    except (OSError, ValueError, RuntimeError) as error:
        raise ConfigError(f"site.{key}: cannot read {name}: {error}.") from None
    raise ConfigError(f"site.{key}: {name} is not a file inside {project.folder}.")


def _material(pattern: str) -> str:
    spec = util.find_spec("material")
    files = sorted(Path(spec.origin).parent.glob(f"templates/{pattern}")) if spec and spec.origin else []
    if not files:
        raise ConfigError(
            f"mkdocs-material has no {pattern}. Install sitegen again to get a version that does."
        )
    return files[0].read_text(encoding="utf-8")


def _material_css() -> str:
    palette = _material("assets/stylesheets/palette.*.min.css")
    # Material needs a script to choose the dark scheme; without one, follow the system.
    unscripted = "".join(
        f"@media screen and (prefers-color-scheme:dark){{html:not([data-md-color-scheme]){colours}}}"
        for colours in _DARK_COLOURS.findall(palette)[:1]
    )
    return _SOURCE_MAP.sub("", f"{_material('assets/stylesheets/main.*.min.css')}\n{palette}\n{unscripted}\n")


def _icon_url(match: re.Match[str]) -> str:
    picture = _material(f".icons/material/{match[1]}.svg").strip()
    return f'url("data:image/svg+xml,{quote(picture, safe=" /=:")}")'


def _licences() -> str:
    theme = metadata.distribution("mkdocs-material").read_text("licenses/LICENSE") or "MIT License"
    return (
        f"material.css is from Material for MkDocs.\n\n{theme}\n\n"
        f"The icons in site.css are Material Design Icons.\n\n{_material('.icons/material/LICENSE')}"
    )
