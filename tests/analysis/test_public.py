import pytest

from sitegen.analysis.public import public_view
from sitegen.model import (
    Agent,
    Candidate,
    Decision,
    Diagnostic,
    Document,
    FileRecord,
    Finding,
    Origin,
    Report,
    Run,
    Snippet,
)
from tests.support import corpus_root, load, needs_corpus
from tests.support.exporting import analysed
from tests.support.planting import filled
from tests.support.records import finding, run

GRAVE = finding("Refund skips the ledger check", "critical", path="src/refund.py", line=40)
MILD = finding("Label is misspelt", "low", path="web/label.ts", line=2, description="Two Ls.")


def published(*findings, **fields):
    return public_view(analysed(run("one", *findings, **fields))).runs[0]


@pytest.mark.parametrize(
    ("fields", "withheld"),
    [
        ({"severity": "critical"}, True),
        ({"severity": "high", "status": "unverified"}, True),
        ({"severity": "unknown"}, True),
        ({"severity": "low", "category": "security"}, True),
        ({"severity": "low", "ruling": "An attacker could use it."}, True),
        ({"severity": "low", "description": "รหัสผ่านถูกบันทึก"}, True),
        ({"severity": "low", "description": "It is off by Δt."}, False),
        ({"severity": "medium"}, False),
        ({"severity": "critical", "status": "fixed"}, False),
        ({"severity": "high", "status": "rejected", "category": "security"}, False),
    ],
)
def test_grave_and_security_issues_are_withheld_until_settled(fields, withheld):
    history = public_view(analysed(run("one", finding("Totals are off", **fields))))
    assert history.issues[0].withheld is history.runs[0].findings[0].withheld is withheld
    assert ("Totals are off" in history.model_dump_json()) is not withheld


def test_an_issue_that_was_only_not_reported_again_stays_withheld():
    (issue,) = public_view(analysed(run("one", GRAVE), run("two"))).issues
    assert (issue.state, issue.withheld) == ("gone", True)


def test_no_field_of_any_record_carries_a_withheld_findings_text():
    ours = {"id": "json-0", "url": "runs/json-0/index.html", "date": None, "root": "docs", "changes": {}}
    full = filled(Run, "zebra quagga", **ours, issue=None, withheld=False, gate=None)
    history = analysed(full)
    decision = Decision(finding="json-0", state="open", reason="zebra quagga")
    history = history.model_copy(
        update={
            "issues": tuple(issue.model_copy(update={"decision": decision}) for issue in history.issues),
            "documents": (filled(Document, "zebra quagga"),),
            "diagnostics": (filled(Diagnostic, "zebra quagga", root="docs"),),
            "files": (filled(FileRecord, "zebra quagga", root="docs"),),
        }
    )
    assert isinstance(history.runs[0].findings[0], Finding)
    assert "zebra" not in public_view(history).model_dump_json()


def shape(history):
    runs = [(r.id, r.date, r.verdict, r.counts, r.is_whole, r.changes, r.gate.passed) for r in history.runs]
    events = [
        [(e.kind, e.state, e.severity, e.date, e.run) for e in issue.events] for issue in history.issues
    ]
    issues = [(i.id, i.state, i.severity, i.first_seen, i.last_seen, i.regressed) for i in history.issues]
    return runs, issues, events, history.gate, len(history.files)


def test_counts_trends_and_gates_stay_true():
    runs = [run("one", GRAVE, MILD, date="2026-01-01"), run("two", MILD), run("three", GRAVE)]
    history = analysed(*runs)
    public = public_view(history)
    assert shape(public) == shape(history)
    assert public.public
    assert public_view(public) == public
    assert public.runs[0].findings[1].description == "Two Ls."


@pytest.mark.parametrize(
    "quote", ["Like the REFUND skips the `ledger` check one.", "See ./src/refund.py:40."]
)
def test_a_published_finding_loses_the_parts_that_quote_a_withheld_one(quote):
    fields = {"description": quote, "suggestion": "Spell it.", "snippets": (Snippet(code=quote),)}
    shown = published(GRAVE, MILD.model_copy(update={**fields, "manual_steps": (quote,)})).findings[1]
    assert (shown.description, shown.snippets, shown.manual_steps) == ("", (), ())
    assert (shown.title, shown.suggestion) == (MILD.title, "Spell it.")


def test_a_title_without_spaces_is_known_when_quoted():
    quoting = MILD.model_copy(update={"description": "另见退款跳过账本检查的问题"})
    assert published(finding("退款跳过账本检查"), quoting).findings[1].description == ""


def test_a_second_report_of_a_withheld_problem_is_withheld_too():
    twin = finding("Ledger check skipped by refund", "low", path="refund.py", line=41, status="rejected")
    other = finding("Name is unclear", "low", path="src/refund.py", line=41)
    assert [item.withheld for item in published(GRAVE, twin, other).findings] == [True, True, False]


@pytest.mark.parametrize(("line", "in_full"), [(41, False), (90, True)])
def test_a_fixed_weakness_beside_an_open_one_shows_only_its_title(line, in_full):
    fixed = finding(
        "Amount can be negative", path="src/refund.py", line=line, status="fixed", description="How."
    )
    history = public_view(analysed(run("one", GRAVE, fixed)))
    assert history.issues[1].title == history.runs[0].findings[1].title == fixed.title
    assert ("refund.py" in history.model_dump_json()) is ("How." in history.model_dump_json()) is in_full


def test_a_review_keeps_its_names_only_if_they_can_tell_nothing():
    gap = Diagnostic(level="error", code="invalid-json", message="Cut.", gap=True)
    runs = [
        run("ledger-1", GRAVE, review="ledger"),
        run("ledger-2", review="ledger", partial=True),
        run("labels", MILD, review="labels", commit="abc1234"),
        run("fix-xss", review="fix-xss"),
        run("unread", review="unread", diagnostics=(gap,)),
    ]
    public = public_view(analysed(*runs)).runs
    assert [item.title for item in public] == [
        "Unnamed review 1, run 1",
        "Unnamed review 1, run 2",
        "labels",
        "Unnamed review 2, run 1",
        "Unnamed review 3, run 1",
    ]
    assert (public[2].commit, public[2].findings[0].origin.path) == ("abc1234", "report.json")


def test_an_agent_known_only_for_withheld_findings_is_unnamed_in_the_gate_too():
    agents = (Agent(name="ledger-probe", state="invalid"), Agent(name="claude", state="complete"))
    shown = published(GRAVE.model_copy(update={"agents": ("ledger-probe",)}), MILD, agents=agents)
    assert [agent.name for agent in shown.agents] == ["Unnamed agent 1", "claude"]
    assert "1 agent gave no valid report: Unnamed agent 1." in shown.gate.reasons


def test_only_a_harmless_candidate_of_a_published_finding_has_text():
    claims = {"hidden": "low", "shown": "low", "downgraded": "high", "dropped": "low"}
    candidates = tuple(
        Candidate(id=name, title=name, severity=severity, agents=("claude",), origin={"path": "a"})
        for name, severity in claims.items()
    )
    shown = published(
        GRAVE.model_copy(update={"candidates": ("hidden",)}),
        MILD.model_copy(update={"candidates": ("shown", "downgraded")}),
        candidates=candidates,
    )
    assert [claim.title for claim in shown.candidates] == ["Withheld", "shown", "Withheld", "Withheld"]
    assert [bool(claim.agents) for claim in shown.candidates] == [False, True, True, True]
    assert shown.findings[1].candidates == tuple(claim.id for claim in shown.candidates[1:3])


@needs_corpus
@pytest.mark.parametrize("name", ["ultra-anima", "markdown-rat", "reviewctl-fork-agent"])
def test_real_reviews_keep_their_counts_and_lose_every_withheld_title(name):
    history = load(corpus_root(name))
    public = public_view(history)
    text = public.model_dump_json()
    titles = [old.title for old, new in zip(history.issues, public.issues, strict=True) if new.withheld]
    assert titles
    assert [title for title in titles if title in text] == []
    assert shape(public)[:3] == shape(history)[:3]


@pytest.mark.parametrize(
    ("report", "description", "withheld"),
    [
        ("## Jobs\n### J-1 Wrong user\nSet it.\n## Other\nAn attacker wins.", "Set it.", False),
        ("## Jobs\n### J-1 Wrong user\nSet it.\n#### Impact\nAn attacker wins.", "Set it.", True),
        ("## Jobs\n### J-1 Wrong user\n```sh\n# run\n```\nIt gives remote code execution.", "Set it.", True),
        ("## Security\n### J-1 Wrong user\nSet it.", "Set it.", True),
        ("|---|---|\n| J-1 | Wrong user |\n| J-2 | An attacker wins |", "", False),
        ("|---|---|\n| J-1 | Wrong user |\n\n### J-1: Wrong user\nAn attacker wins.", "", True),
        ("## Jobs\n**J-1 Wrong user**\n" + "The reader missed this line. " * 4, "", True),
        (None, "Set it.", True),
    ],
)
def test_a_finding_is_judged_by_its_whole_section_and_withheld_if_that_was_not_read(
    report, description, withheld
):
    origin = Origin(path="audit.md", line=2)
    item = finding("Wrong user", "medium", stated_id="J-1", origin=origin, description=description)
    reports = (Report(title="Audit", path="audit.md", text=report),) if report else ()
    assert published(item, reports=reports, inferred=True).findings[0].withheld is withheld


@pytest.mark.parametrize(("opening", "withheld"), [("**J-1 Wrong user**", True), ("### P1", False)])
def test_the_parts_of_one_account_are_withheld_together_if_they_were_read_as_findings(opening, withheld):
    lines = [opening, "- The sidecar has no `user:`", "- An attacker wins", "**J-2 Slow start**", "Cache it."]
    items = [
        finding(lines[at], "medium", origin=Origin(path="audit.md", line=at + 1), description="See it.")
        for at in (1, 2, 3)
    ]
    reports = (Report(title="Audit", path="audit.md", text="\n".join(lines)),)
    shown = published(*items, reports=reports, inferred=True)
    assert [item.withheld for item in shown.findings] == [withheld, True, False]


def test_a_whole_scan_of_another_target_does_not_make_up_for_a_failed_one():
    failed = run("a", source="sarif", review="trivy", date="2026-01-01", target="vault", verdict="incomplete")
    whole = run("b", source="sarif", review="trivy", date="2026-01-05", target="web", verdict="approve")
    public = public_view(analysed(failed, whole))
    assert "One review's last run is incomplete" in public.plan.executive_summary
    assert "vault" not in public.model_dump_json()
