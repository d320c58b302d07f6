"""What every part of the model is built on."""

from collections.abc import Hashable, Mapping
from functools import cache, lru_cache
from itertools import count
from typing import Any, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict

Value = TypeVar("Value", bound=Hashable)

_UNSHARED = 150_000  # Sharing takes time, and would save only about 90 MB on a process's first records.
_made = count()
_INSTANCES_TO_SETTLE = 32  # CPython leaves room for more attributes in a class's first instances.


class Frozen(BaseModel):
    """An immutable record. Stages derive new ones with `model_copy(update=...)`.

    A large history has millions, so they share what would be equal in many: the set of the fields that
    were given, and the keys of the dict of values. That nearly halves their memory.
    """

    model_config = ConfigDict(frozen=True, defer_build=True)

    def model_post_init(self, context: Any, /) -> None:
        """Swaps in the shared parts as unpickling would, and so needs no name from inside pydantic."""
        if next(_made) < _UNSHARED:
            return
        given, values, state = self.model_fields_set, vars(self), self.__getstate__()
        for name, part in state.items():
            if part is given:
                state[name] = _shared_set(frozenset(given))
            elif part is values:
                state[name] = _shared_keys(type(self)) | values
        self.__setstate__(state)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copied = super().model_copy(update=update, deep=deep)
        Frozen.model_post_init(copied, None)
        return copied


def expect_many_records() -> None:
    """Have records share their parts from now on, and not only once there are many."""
    global _made
    _made = count(_UNSHARED)


def shared(value: Value) -> Value:
    """An equal value that was lately given, or else this one, so that what recurs is kept once."""
    return cast(Value, _first_given(value))


@lru_cache(maxsize=4096, typed=True)
def _first_given(value: Hashable) -> Hashable:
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


class Detail(Frozen):
    """A labelled piece of Markdown that has no field of its own, so that nothing a tool wrote is lost."""

    label: str
    text: str
