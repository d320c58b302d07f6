"""Retrains the Markdown reader, writes its weights and prints how well they read."""

import json
import subprocess
import zlib
from pathlib import Path

import click

from sitegen.readers.markdown.weights import FILE, weights_from
from training import samples
from training.figures import Figures
from training.fit import fit


@click.command(help=__doc__)
@click.option("--clones", envvar="REPOS", default=".venv/clones", type=click.Path(path_type=Path),
              help="Holds each repository as OWNER+NAME/repo.")  # fmt: skip
@click.option("--clone", is_flag=True, help="Clone the missing repositories from GitHub first.")
@click.option("--share", default=100, help="Train on this percentage of the repositories, and write nothing.")
@click.option("--misses", is_flag=True, help="List each cross-validated miss.")
def train(clones: Path, clone: bool, share: int, misses: bool) -> None:
    missing = samples.missing_clones(clones)
    if missing and not clone:
        raise click.ClickException(f"{clones} lacks {', '.join(missing)}. Add --clone to download them.")
    for name, folder in missing.items():
        address = f"https://github.com/{name}"
        subprocess.run(["git", "clone", "--bare", "--filter=blob:none", address, folder], check=True)
    every = samples.for_training(clones)
    used = [each for each in every if not each.is_drawn or zlib.crc32(each.repository.encode()) % 100 < share]
    *by_fold, whole = fit(used)
    if share == 100:
        FILE.write_text(json.dumps(whole, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    folds, final = [weights_from(stored) for stored in by_fold], weights_from(whole)
    crossed, unseen = Figures(), Figures()
    for sample in every:
        crossed.add(sample, folds[sample.fold])
    for sample in samples.set_aside(clones):
        unseen.add(sample, final)
    if misses:
        click.echo("\n".join(crossed.misses))
    # The set-aside repositories give totals only: a miss that we look at would soon be tuned for.
    click.echo(f"Cross-validated by repository\n{crossed}\n\nSet aside\n{unseen}")


if __name__ == "__main__":
    train()
