"""The parts of Markdown that several readers need: its structure, fields, places and quoted code."""

from sitegen.readers.prose.blocks import Block, Field, Outline, Section, fields_in, parse_outline
from sitegen.readers.prose.inline import first_sentence, plain
from sitegen.readers.prose.locations import locations_in, names_a_line, snippets_in
from sitegen.readers.prose.names import ReviewName, review_from_name

__all__ = [
    "Block",
    "Field",
    "Outline",
    "ReviewName",
    "Section",
    "fields_in",
    "first_sentence",
    "locations_in",
    "names_a_line",
    "parse_outline",
    "plain",
    "review_from_name",
    "snippets_in",
]
