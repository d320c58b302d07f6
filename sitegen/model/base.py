"""What every part of the model is built on."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import count
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

_UNSHARED = 150_000  # Sharing takes time, and would save only about 90 MB on a process's first records.
_made = count()
_INSTANCES_TO_SETTLE = 32  # CPython leaves room for more attributes in a class's first instances.


class Frozen(BaseModel):
    """An immutable record. Stages derive new ones with `model_copy(update=...)`.

    A large history has millions, so once there are many they share what is equal: their values, the set of
    the fields that were given, and the keys of the dict of values. That nearly halves their memory.
    """

    model_config = ConfigDict(frozen=True, defer_build=True)

    def model_post_init(self, context: Any, /) -> None:
        if next(_made) >= _UNSHARED:
            _share(self, self.model_fields_set)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copied = super().model_copy(update=update, deep=deep)
        if next(_made) >= _UNSHARED:
            _share(copied, update or ())
        return copied


class Recurring(Frozen):
    """A small record that often equals another, and is then shared whole."""


class Detail(Recurring):
    """A labelled piece of Markdown that has no field of its own, so that nothing a tool wrote is lost."""

    label: str
    text: str


# Keeps once what is equal in many records. Nothing but memory shows whether a record shares.


def expect_many_records() -> None:
    """Have records share from now on, and not only once there are many."""
    global _made
    _made = count(_UNSHARED)


def _share(record: Frozen, new_fields: Iterable[str]) -> None:
    """Swaps in the shared parts as unpickling would, and so needs no name from inside pydantic."""
    given, values, state = record.model_fields_set, vars(record), record.__getstate__()
    for name in values.keys() & new_fields:
        values[name] = _shared_value(values[name])
    for name, part in state.items():
        if part is given:
            state[name] = _shared_set(frozenset(given))
        elif part is values:
            state[name] = _shared_keys(type(record)) | values
    record.__setstate__(state)


def _shared_value(value: object) -> object:
    """An equal value that a record was lately given, or else this one."""
    if type(value) is str or type(value) is int:
        return _first_given(value)
    if type(value) is tuple and value:
        parts = tuple(map(_shared_value, value))
        return _first_given(parts) if set(map(type, parts)) == {str} else parts
    if value and isinstance(value, Recurring):
        return _first_given(value, frozenset(value.model_fields_set))
    return value


@lru_cache(maxsize=4096)
def _first_given(value: object, *fields_given: frozenset[str]) -> object:
    """Records are equal whichever of their fields were given, so those tell them apart here."""
    return value


@cache
def _shared_set(names: frozenset[str]) -> set[str]:
    return set(names)


@cache
def _shared_keys(model: type[BaseModel]) -> dict[str, Any]:
    """The dict of a plain instance. Its copies share their keys, as those of a dict literal do not."""
    plain = type(model.__name__, (), {})
    for _ in range(_INSTANCES_TO_SETTLE):
        instance = plain()
        for name in model.model_fields:
            setattr(instance, name, None)
    blank: dict[str, Any] = vars(instance)
    return blank
