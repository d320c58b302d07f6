"""Installs sitegen with the lowest version of each dependency that it states, and uses it."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

from sitegen.publish.exports import FORMATS

CHECKOUT = Path(__file__).resolve().parents[1]
# "pydantic>=2.14,<3".
_BOUND = re.compile(r"([\w.-]+)>=([\w.]+)(?:,<[\w.]+)?")


def pins(requirements: list[str]) -> list[str]:
    bounds = {requirement: _BOUND.fullmatch(requirement) for requirement in requirements}
    if unbounded := [requirement for requirement, bound in bounds.items() if not bound]:
        sys.exit(f"Give these a lower bound in pyproject.toml: {', '.join(unbounded)}")
    return [f"{bound[1]}=={bound[2]}" for bound in bounds.values() if bound]


def contents(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def check(scratch: Path) -> None:
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lowest = pins(project["dependencies"])
    example = shutil.copytree(CHECKOUT / "examples/parcelpost", scratch / "example")
    variables = {**os.environ, "PYTHONPATH": "", "SITEGEN_CACHE_DIR": str(scratch / "cache")}

    def run(python: str | Path, *arguments: str | Path) -> bytes:
        command = [python, "-m", *arguments]
        done = subprocess.run(command, cwd=example, env=variables, capture_output=True, check=False)
        if done.returncode:
            sys.exit(f"`{' '.join(map(str, arguments))}` failed:\n{done.stderr.decode(errors='replace')}")
        return done.stdout

    venv.create(scratch / "venv", with_pip=True)
    python = scratch / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(python, "pip", "install", "--quiet", "--disable-pip-version-check", CHECKOUT, *lowest)
    # The second build comes from the cache.
    for name in ("first", "second"):
        run(python, "sitegen", "build", "-o", scratch / name)
    if contents(scratch / "first") != contents(scratch / "second"):
        sys.exit("The second build differs from the first.")
    for name in FORMATS:
        run(python, "sitegen", "export", name)
    run(python, "sitegen", "bundle", "--public", "-o", scratch / "reviews.html")
    run(python, "sitegen", "archive")
    print(f"sitegen works with {' '.join(lowest)}")


if __name__ == "__main__":
    with TemporaryDirectory(prefix="sitegen-lowest-") as folder:
        check(Path(folder))
