"""The parts of Markdown that several readers need: its structure, fields, places and quoted code."""

from sitegen.readers.prose.blocks import Block, Outline, Section, parse_outline
from sitegen.readers.prose.inline import first_sentence, fold, plain
from sitegen.readers.prose.labels import Field, fields_in
from sitegen.readers.prose.locations import locations_in, names_a_line
from sitegen.readers.prose.names import ReviewName, review_from_name
from sitegen.readers.prose.snippets import snippets_in

__all__ = [
    "Block",
    "Field",
    "Outline",
    "ReviewName",
    "Section",
    "fields_in",
    "first_sentence",
    "fold",
    "locations_in",
    "names_a_line",
    "parse_outline",
    "plain",
    "review_from_name",
    "snippets_in",
]
