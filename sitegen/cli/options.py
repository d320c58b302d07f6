"""Arguments and flags that several commands take."""

import click

roots = click.argument("roots", metavar="[ROOT]...", nargs=-1)
public = click.option(
    "--public", is_flag=True, help="Withhold open issues that are critical, high, unrated or about security."
)
quiet = click.option("-q", "--quiet", is_flag=True, help="Print errors only.")
no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
open_browser = click.option("--open", "open_browser", is_flag=True, help="Open the site in a browser.")
root = click.option(
    "--root", "roots", metavar="ROOT", multiple=True, help="Where the reviews are, if not in the usual roots."
)
