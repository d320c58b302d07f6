"""Time sitegen beside MkDocs and its own first release: `python -m benchmarks`."""

import compileall
import os
import platform
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import click

from benchmarks import parts
from benchmarks.real_text import CORPUS, RealText
from benchmarks.results import Figure, table
from training.samples import CHECKOUT

_USUAL = (parts.builds, parts.markdown, parts.reading, parts.commands, parts.evidence)
_PARTS = {part.__name__: part for part in (*_USUAL, parts.large)}
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.option("--part", "names", type=click.Choice(list(_PARTS)), multiple=True, help="May be repeated.")
@click.option("--made-up", is_flag=True, help="Use no real text, even where there is some.")
@click.option("--clones", type=_FOLDER, envvar="REPOS", help="The clones that `make train` reads.")
@click.option("--scale", type=click.FloatRange(0, min_open=True), default=1.0, help="Multiplies every size.")
@click.option("--repeats", type=click.IntRange(1, 20), default=3, help="Of each short measurement.")
@click.option("--seed", type=int, default=1, show_default=True)
def main(
    names: tuple[str, ...], made_up: bool, clones: Path | None, scale: float, repeats: int, seed: int
) -> None:
    """Print what sitegen costs. Without --part, every part runs but `large`."""
    compileall.compile_dir(CHECKOUT / "sitegen", quiet=1)  # As an installer does.
    real = RealText(CORPUS) if CORPUS.is_dir() and not made_up else None
    figures: list[Figure] = []
    for part in [_PARTS[name] for name in names] or _USUAL:
        start = time.perf_counter()
        with tempfile.TemporaryDirectory(prefix="sitegen-bench-") as scratch:
            figures += part(
                parts.Bench(Path(scratch), seed, real, None if made_up else clones, repeats, scale)
            )
        click.echo(f"{part.__name__}: done in {time.perf_counter() - start:.0f} s", err=True)
    click.echo(
        f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}, MkDocs {version('mkdocs')}, "
        f"Material {version('mkdocs-material')}, {'real' if real else 'made-up'} findings, seed {seed}\n"
    )
    click.echo(table(figures))


if __name__ == "__main__":
    main()
