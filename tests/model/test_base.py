import copy
import itertools
import pickle
import sys

import pytest
from pydantic import ValidationError

from sitegen import Finding, Location
from sitegen.model import base
from tests.support.records import finding


@pytest.fixture(autouse=True)
def _as_in_a_long_history(monkeypatch):
    monkeypatch.setattr(base, "_UNSHARED", 0)


def test_a_lean_record_still_behaves_as_a_pydantic_model():
    record = finding("Leak", path="a.py")
    changed = record.model_copy(update={"title": "Race"})
    assert (record.title, changed.title) == ("Leak", "Race")
    assert pickle.loads(pickle.dumps(record)) == copy.deepcopy(record) == record != changed
    assert type(record).model_validate_json(record.model_dump_json(exclude_defaults=True)) == record
    with pytest.raises(ValidationError):
        record.title = "Other"


@pytest.mark.parametrize("passed_on", [copy.copy, copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_a_record_knows_which_fields_it_was_given(passed_on):
    place = Location(path="a.py")
    with_line = passed_on(place).model_copy(update={"line": 3})
    assert passed_on(with_line).model_dump(exclude_unset=True) == {"path": "a.py", "line": 3}
    assert (
        place.model_fields_set == Location.model_validate_json('{"path": "b"}').model_fields_set == {"path"}
    )
    assert place == Location(path="a.py", line=None)


def test_records_share_their_keys_and_their_set_of_fields():
    first, second = finding("Leak"), finding("Race")
    assert first.model_fields_set is second.model_fields_set
    assert first.model_copy(update={"title": "Typo"}).model_fields_set is first.model_fields_set
    assert sys.getsizeof(vars(first)) < sys.getsizeof(dict(vars(first).items()))


def test_records_share_equal_texts_and_small_records():
    first, second = (
        Finding.model_validate_json(finding("A leak", path="a.py").model_dump_json()) for _ in "12"
    )
    assert first.locations[0] is second.locations[0]
    first, second = (one.model_copy(update={"description": one.title * 20}) for one in (first, second))
    assert first.description is second.description


def test_a_shared_record_keeps_the_fields_that_it_was_given():
    places = (Location(path="a.py"), Location(path="a.py", line=None))
    record = finding("Leak").model_copy(update={"locations": places})
    assert [place.model_fields_set for place in record.locations] == [{"path"}, {"path", "line"}]


def test_records_share_at_once_where_many_are_expected(monkeypatch):
    monkeypatch.setattr(base, "_UNSHARED", 1000)
    monkeypatch.setattr(base, "_made", itertools.count())
    assert Location(path="a.py").model_fields_set is not Location(path="b.py").model_fields_set
    base.expect_many_records()
    assert Location(path="a.py").model_fields_set is Location(path="b.py").model_fields_set
