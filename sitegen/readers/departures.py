"""Holds a JSON file to a contract model, and reports each kind of departure once."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from sitegen.model.diagnostic import DiagnosticCode
from sitegen.readers.fields import Fields, has_key

_MOST_NAMED = 4
_LONGEST_QUOTED = 40

# "2026-03-07T18:30:00Z", "2026-03-07T18:30:00.250+01:00".
_ISO_TIME = r"^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?$"
Timestamp = Annotated[str, Field(pattern=_ISO_TIME)]
Count = Annotated[int, Field(ge=0)]

_TYPES = {
    "string_type": "text",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "an object",
    "model_type": "an object",
}

Rule = tuple[DiagnosticCode, str]  # What to report when a value breaks its limits: a code and a complaint.


class Closed(BaseModel):
    """An object whose contract names every key."""

    model_config = ConfigDict(strict=True, extra="forbid", use_attribute_docstrings=True, defer_build=True)


class Open(Closed):
    """An object to which its writer adds keys freely."""

    model_config = ConfigDict(extra="allow")


def report_departures(
    fields: Fields,
    model: type[BaseModel],
    rules: Mapping[str, Rule] | None = None,
    fails_check: Callable[[str, str], bool] = lambda code, place: False,
) -> None:
    """Warn of each departure. Under `sitegen check`, those that `fails_check` picks are errors.

    `rules` gives a key's own code and complaint, for a value of the right type that breaks its limits.
    """
    try:
        model.model_validate(fields.raw, context=fields.agent)
    except ValidationError as error:
        mistakes = error.errors(include_url=False)
    else:
        return
    intake = fields.intake
    kinds: dict[DiagnosticCode, dict[tuple[str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    failing = set()
    for mistake in mistakes:
        if not intake.checking and _is_tolerated(mistake):
            continue
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in mistake["loc"])[1:]
        key = next((part for part in reversed(mistake["loc"]) if isinstance(part, str)), "")
        code, complaint = _explain(mistake, (rules or {}).get(key))
        kinds[code][key, complaint].append(place)
        if intake.checking and fails_check(code, place):
            failing.add(code)
    for code, complaints in kinds.items():
        sentences = [_sentence(places, complaint) for (_, complaint), places in complaints.items()]
        if len(sentences) > _MOST_NAMED:
            sentences[_MOST_NAMED:] = [f"And {len(sentences) - _MOST_NAMED} more of this kind."]
        report = intake.error if code in failing else intake.warn
        report(code, " ".join(sentences), fields.file, fields.agent)


def quoted(value: object) -> str:
    """A value for a message. A long one is not cut, as half a secret would escape redaction."""
    text = " ".join(str(value).split())
    return f'"{text}"' if len(text) <= _LONGEST_QUOTED else "a long text"


def _is_tolerated(mistake: ErrorDetails) -> bool:
    """Whether a build passes over it: an added key is shown, and `Fields` speaks of spellings and types."""
    if mistake["type"] == "missing":
        return has_key(mistake["input"], str(mistake["loc"][-1]))
    if mistake["type"] in ("string_type", "list_type") or mistake["input"] is None:
        return False  # `Fields` converts these without a word.
    return mistake["type"] == "extra_forbidden" or mistake["type"] in _TYPES


def _explain(mistake: ErrorDetails, rule: Rule | None) -> tuple[DiagnosticCode, str]:
    kind, value = mistake["type"], mistake["input"]
    if kind == "extra_forbidden":
        return "unknown-field", "is not in the contract"
    if kind == "missing" or value is None:
        return "missing-field", "is missing" if kind == "missing" else "is null"
    if kind in _TYPES:
        return "wrong-type", f"is not {_TYPES[kind]}"
    if rule:
        return rule[0], rule[1].format(value=quoted(value))
    if kind == "literal_error":
        return "unknown-value", f"is {quoted(value)}, not {mistake['ctx']['expected']}".replace("'", "")
    if mistake.get("ctx", {}).get("pattern") == _ISO_TIME:
        return "wrong-type", "is not an ISO 8601 time"
    return "unknown-value", f"is {quoted(value)}, which the contract does not allow"


def _sentence(places: list[str], complaint: str) -> str:
    others = f" (and {len(places) - 1} more)" if len(places) > 1 else ""
    return f"`{places[0]}` {complaint}{others}."
