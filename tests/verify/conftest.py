import pytest

from tests.support.verifying import lay_out


@pytest.fixture
def shop(repo, monkeypatch):
    monkeypatch.delenv("SITEGEN_AGENT", raising=False)
    return lay_out(repo)
