"""One reader per format: artifacts in, runs out."""

from sitegen.collect.batch import Finder
from sitegen.readers import (
    archive,
    council,
    github,
    markdown,
    other_json,
    refactorstack,
    reviewctl,
    sarif,
    tools,
    ultra,
)

# Each folder is offered in this order, so the most particular formats come first.
FINDERS: tuple[Finder, ...] = (
    archive.find,
    council.find,
    reviewctl.find,
    ultra.find,
    sarif.find,
    refactorstack.find,
    github.find,
    tools.find,
    other_json.find,
    markdown.find,
)
