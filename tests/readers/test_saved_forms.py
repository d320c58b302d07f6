"""Values and files as people and tools really write them."""

import pytest

from sitegen.readers.dates import parse_date
from sitegen.readers.prose import locations_in, review_from_name
from sitegen.text.encoding import decode
from tests.support.artifacts import codes, only_run, places, read_files

pytestmark = pytest.mark.usefixtures("repo")
LEAK = {"title": "The pool leaks", "severity": "high", "file": "db/pool.py", "line": 8}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("# 代码审查\n\n严重：连接池在每次重试时泄漏。", "gb18030"),
        ("# Ревью\n\nКритично: пул теряет соединения при каждом повторе.", "cp1251"),
        ("# Revisión\n\nLa conexión no se cierra después del último intento.", "cp1252"),
    ],
)
def test_an_older_encoding_is_read_and_called_a_guess(text, encoding):
    read, doubt = decode(text.encode(encoding))
    assert read == text
    assert "guess" in doubt


@pytest.mark.parametrize(
    "text",
    ["é", "", "a +AGE- b +ZeVnLIqe-", "~{<:Ky2;S{#~}", "GIF89a notes", "\ufffd é", "x" * 250_000 + "é"],
    ids=range(7),
)
def test_valid_utf_8_never_changes(text):
    assert decode(text.encode()) == (text, None)


def test_a_review_that_quotes_a_charset_is_no_guess():
    text = 'The page has `<meta charset="windows-1252">`.\n'
    assert decode(text.encode()) == (text, None)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("`app/请求/处理.py:7`", ("app/请求/处理.py", 7)),
        ("见app/请求/处理.py:7", ("app/请求/处理.py", 7)),
        ("см. lib/почта/письмо.rb:7", ("lib/почта/письмо.rb", 7)),
        ("`Game/Old Scenes/Menu.cs:7`", ("Game/Old Scenes/Menu.cs", 7)),
        ("Menu.cs(7,21): warning", ("Menu.cs", 7)),
        ("`python tools/run.py`", ("tools/run.py", None)),
        ("`open`里的config.py:7和`close`", ("config.py", 7)),
    ],
)
def test_a_path_is_kept_as_written(text, place):
    assert [(found.path, found.line) for found in locations_in(text)] == [place]


@pytest.mark.parametrize(
    ("written", "read"),
    [("(UTC+9)", "+09:00"), ("（GMT-3）", "-03:00"), ("(JST)", "+09:00"), ("(late)", "Z")],
)
def test_a_zone_may_stand_in_brackets(written, read):
    assert parse_date(f"2026-04-07 09:30 {written}") == f"2026-04-07T09:30:00{read}"


def test_a_time_in_a_name_does_not_part_the_rounds_of_a_subject():
    names = ["pool-2026-04-07-0930.md", "pool-round2-2026-04-07-1015.md", "review-2026-04-07-1015.md"]
    assert [review_from_name(name).review for name in names] == ["pool", "pool", "review-2026-04-07-1015"]


@pytest.mark.parametrize(
    ("word", "severity"), [("Высокий", "high"), ("致命", "critical"), ("낮음", "low"), ("P1 - High", "high")]
)
def test_json_shares_the_words_for_severity(word, severity):
    assert only_run({"a.json": {"findings": [LEAK | {"severity": word}]}}).findings[0].severity == severity


@pytest.mark.parametrize(
    ("word", "status"),
    [("已修复", "fixed"), ("fixed, then rolled back", "open"), ("fixed for reads only", "open"),
     ("fix planned", "open"), ("falso positivo", "rejected")],
)  # fmt: skip
def test_json_shares_the_words_for_status(word, status):
    assert only_run({"a.json": {"findings": [LEAK | {"status": word}]}}).findings[0].status == status


@pytest.mark.parametrize(("word", "verdict"), [("safe_to_merge", "approve"), ("不通过", "request_changes")])
def test_json_shares_the_words_for_verdict(word, verdict):
    assert only_run({"a.json": {"verdict": word, "findings": []}}).verdict == verdict


def test_an_object_of_evidence_gives_its_place_and_code():
    evidence = {"path": "db/pool.py", "line": 8, "snippet": "connect()"}
    listed = [{"title": "The pool leaks", "severity": "high", "evidence": evidence}]
    (finding,) = only_run({"a.json": {"findings": listed}}).findings
    assert (places(finding)[0][:2], finding.snippets[0].code) == (("db/pool.py", 8), "connect()")


@pytest.mark.parametrize("answer", [{"error": {"message": "quota"}}, {"is_error": True, "result": "Busy"}])
def test_an_error_in_place_of_a_review_is_a_failed_run(answer):
    run = only_run({"pool.json": answer})
    assert (run.verdict, codes(run)) == ("incomplete", ["agent-failed"])


def test_a_merged_file_and_its_agents_files_are_one_run():
    stale = {"title": "The cache is stale", "severity": "low", "file": "cache.py", "line": 2}
    files = {
        "pass/merged.json": {"findings": [LEAK | {"agent": "storage"}]},
        "pass/storage.json": {"agent": "storage", "findings": [LEAK | {"title": "Leak"}, stale]},
        "pass/storage-round2.json": {"agent": "storage", "findings": [LEAK]},
    }
    titles = {run.path: [finding.title for finding in run.findings] for run in read_files(files).runs}
    assert titles == {
        "pass/merged.json": ["The pool leaks", "The cache is stale"],
        "pass/storage-round2.json": ["The pool leaks"],
    }


@pytest.mark.parametrize("drive", ["C:", "c%3A"])
def test_a_drive_letter_may_be_encoded(drive):
    place = {"physicalLocation": {"artifactLocation": {"uri": f"file:///{drive}/a/app/app/Old%20UI/x.cs"}}}
    results = [{"ruleId": "r", "message": {"text": "Leak"}, "locations": [place]}]
    log = {"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}}, "results": results}]}
    assert only_run({"a.sarif": log}).findings[0].locations[0].path == "Old UI/x.cs"
