import pytest

from tests.readers.markdown.reviews import found, one, review

pytestmark = pytest.mark.usefixtures("repo")
LEAK = "The pool leaks"


@pytest.mark.parametrize(
    ("heading", "severity", "stated_id"),
    [
        ("R1 — HIGH — The pool leaks", "high", "R1"),
        ("The pool leaks (P1)", "high", None),
        ("High-1 — The pool leaks", "high", "High-1"),
        ("Medium-2 (in scope) — The pool leaks", "medium", "Medium-2"),
        ("1.3 — 🔴 CRITICAL: The pool leaks", "critical", "1.3"),
        ("[P2] The pool leaks", "medium", None),
        ("P0-1: The pool leaks", "critical", "P0-1"),
        ("[BLK-001] The pool leaks", "critical", "BLK-001"),
        ("Issue #2: The pool leaks (Minor, acceptable)", "low", "Issue #2"),
        ("F7: The pool leaks — `LOW-MEDIUM`", "medium", "F7"),
        ("M2. The pool leaks. Low/Medium", "medium", "M2"),
        ("S-6 — The pool leaks 🟠 Medium", "medium", "S-6"),
        ("P2 — HIGH: The pool leaks", "high", "P2"),
        ("4. MAJOR The pool leaks", "high", None),
        ("Severity: High — The pool leaks", "high", None),
        ("R3 — Medium contract issue: The pool leaks", "medium", "R3"),
        ("[nit][style] The pool leaks", "low", None),
        ("F1 — minor — `a.py:3` — The pool leaks", "low", "F1"),
        ("Bug 3: The pool leaks", "unknown", "Bug 3"),
        ("1. 【中等】The pool leaks", "medium", None),
        ("高優先度: The pool leaks", "high", None),
        ("Высокая: The pool leaks", "high", None),
        ("Crítico: The pool leaks", "critical", None),
    ],
)
def test_a_heading_gives_its_marks_and_keeps_its_title(heading, severity, stated_id):
    finding = one(f"### {heading}\n\nEach retry opens a connection.")
    assert (finding.severity, finding.stated_id, finding.title) == (severity, stated_id, LEAK)


@pytest.mark.parametrize(
    "title",
    ["Fixed delay ignores the backoff", "Open redirect on login", "S3 keys are public",
     "Retries stop at `low`",
     "UTF-8 names are cut", "Audit lists 11 advisories (8 high, 3 moderate)", "`clean` removes too much",
     "Missing verification of tokens"],
)  # fmt: skip
def test_a_title_that_only_looks_marked_stays_whole(title):
    assert found(f"## Major\n\n### {title}\n\nText.", "title", "severity", "status") == [
        (title, "high", "open")
    ]


def test_a_remark_after_the_marks_stays_in_the_title():
    assert found("### F2: No quota — `HIGH` (shared hosts)\n\nText.") == [("high", "No quota (shared hosts)")]


@pytest.mark.parametrize(
    "field",
    ["**Severity:** High", "**Severity**: High", "**Severity: High**", "- Severity: high (was low)",
     "**Original priority:** P1", "#### Severity\n\nHigh", "| Field | Value |\n|-|-|\n| Severity | HIGH |",
     "**CVSS**: 8.1 | **Severity**: High", "**严重程度**：高", "**Severity:** Error",
     "**File:** a.py\n**Impact:** High"],
)  # fmt: skip
def test_a_field_gives_a_heading_its_severity(field):
    assert found(f"## Findings\n\n### {LEAK}\n\n{field}\n\nText.") == [("high", LEAK)]


@pytest.mark.parametrize(
    "item",
    [
        "- **major** — `a.py:3` — The pool leaks. Close it.",
        "1. **[P1] The pool leaks**: each retry opens one.",
        "- [P1] The pool leaks connections — /home/dev/shop/a.py:3-9\n  Each retry opens one.",
        "- **The pool leaks** (High) — each retry opens one.",
        "- **The pool leaks** — High",
        "- **High** `a.py:3`, `b.py:4` The pool leaks.",
        "- The pool leaks. Severity: High",
        "- severity: major\n  file: `a.py:3`\n  issue: The pool leaks. Close it.",
        "**H-1: The pool leaks**\nEach retry opens one.\n\n**Note:** seen twice.",
        "> **[HIGH]** The pool leaks.",
    ],
)
def test_an_item_or_paragraph_with_a_severity_is_a_finding(item):
    ((severity, title),) = found(f"## Findings\n\n{item}")
    assert severity == "high"
    assert title.removesuffix(" connections") == LEAK


@pytest.mark.parametrize(
    "section",
    ["## High", "## 2. Major issues (2)", "## Findings (P1)", "## Must fix",
     "## 🟠 Major — fix before release",
     "## Important security issues", "**High:**", "## 高优先级问题", "## Важные замечания",
     "## Severidad alta"],
)  # fmt: skip
def test_items_take_the_severity_of_their_section(section):
    assert found(f"{section}\n\n- {LEAK}\n- No limit on uploads") == [
        ("high", LEAK),
        ("high", "No limit on uploads"),
    ]


@pytest.mark.parametrize(
    "body",
    [
        "- **Minor**\n  - The pool leaks\n  - The cache is stale",
        "## Minor\n\n### Storage\n\n- The pool leaks\n- The cache is stale",
        "## Minor\n\nThese can wait:\n\n1. The pool leaks\n2. The cache is stale",
        "## Minor\n\n**The pool leaks.** Text.\n\n**The cache is stale.** Text.",
        "## Minor\n\n| # | Finding |\n|-|-|\n| 1 | The pool leaks |\n| 2 | The cache is stale |",
        "## Minor: storage\n\nText.\n\n1. **The pool leaks.** A.\n2. **The cache is stale.** B.",
        "## Minor: storage\n\n### The pool leaks\n\nText.\n\n### The cache is stale\n\nText.",
        "## Storage by Codex\n\n**F1: The pool leaks**\nSeverity: Low\n\n---\n\n"
        "**F2: The cache is stale**\nSeverity: Low",
    ],
)
def test_a_group_is_no_finding_itself(body):
    assert found(body) == [("low", LEAK), ("low", "The cache is stale")]


def test_the_lists_inside_a_finding_are_part_of_it():
    text = f"## High\n\n### {LEAK} on each retry\n\n- **Cases:** 2\n- It opens one.\n- It closes none."
    assert found(text) == [("high", f"{LEAK} on each retry")]


def test_a_file_can_be_one_finding():
    (finding,) = review(f"# {LEAK}\n\n**Severity:** High\n**File:** a.py\n**Fix:** Close it.").findings
    assert (finding.title, finding.severity) == (LEAK, "high")


def test_a_table_is_read_in_any_order_and_language():
    finding = one("""
        | 建议 | 文件:行号 | 编号 | 描述 | 严重度 | 类别 | 状态 |
        |-|-|-|-|-|-|-|
        | 关闭连接 | `db/pool.go:55-60` | R3-001 | 连接池泄漏 | **P1** | 健壮性 | 已修复 |
    """)
    assert (finding.title, finding.stated_id, finding.severity) == ("连接池泄漏", "R3-001", "high")
    assert (finding.suggestion, finding.category, finding.status) == ("关闭连接", "健壮性", "fixed")
    assert (finding.locations[0].line, finding.origin.line) == (55, 6)


def test_a_row_with_no_severity_is_no_finding_and_a_strange_one_is_unknown():
    text = """
        | Sev | File | Comment |
        |-|-|-|
        | Red | a.py | The pool leaks |
        | — | b.py | Looks right |
        | OK | c.py | Holds |
    """
    assert found(text, "severity", "stated_severity") == [("unknown", "Red")]


@pytest.mark.parametrize(
    "table",
    [
        "| Type | Finding |\n|-|-|\n| must fix | The pool leaks |",
        "| Remarks | Why |\n|-|-|\n| [P1] The pool leaks on each retry | So |",
        "## Findings\n\n| ID | Problem | Fix |\n|-|-|-|\n| P1-1 | The pool leaks | Close |",
    ],
)
def test_a_severity_is_found_outside_a_severity_column(table):
    ((severity, title),) = found(table)
    assert (severity, title[:14]) == ("high", LEAK)


def test_ids_give_severities_only_where_they_form_a_scale():
    scale = "## Findings\n\n### SEC-C01: Keys leak\n\nText.\n\n### SEC-L01: Typo here\n\nText."
    assert found(scale, "severity") == [("critical",), ("low",)]
    assert found(scale.replace("L01", "C02"), "severity") == [("unknown",), ("unknown",)]


@pytest.mark.parametrize(
    "body",
    [
        "## Issues\n\n### 1. The pool leaks\n\nText.",
        "## Issues\n\n1. **The pool leaks.** Text.",
        "## Issues\n\n- `a.py:3`: The pool leaks.",
        "## Storage\n\n### The pool leaks\n\n**Where:** a.py\n**Fix:** Close it.",
        "## Storage\n\n### C1 · The pool leaks\n\nSee `a.py:3`.",
        "## Storage\n\n- **The pool leaks**\n  - Where: a.py\n  - Fix: Close it.",
    ],
)
def test_a_clear_finding_without_severity_is_unknown(body):
    assert found(body) == [("unknown", LEAK)]


@pytest.mark.parametrize(
    "body",
    [
        "## Critical\n\n(none)\n\n## High\n\n- None found.\n\n## Low\n\nNo `low` issues remain.",
        "## Findings\n\n### Low — none\n\nNothing at this level.",
        "## Находки\n\n- Замечаний нет.",
        "| Severity | Count | Note |\n|-|-|-|\n| High | 0 | Good |\n| Low | 0 | Good |",
        "## Findings\n\n- **High:** 0\n- **Low:** 0 findings\n- High 0, Low 0",
        "## Strengths\n\n- **S1: Small functions** in `a.py:3`\n\n### S2: Good names\n\nSee `a.py:9`.",
        "## Findings\n\n### G1 — PASS — the entry point\n\nIt works.\n\n- ✅ **Keys** in `a.py:3` are safe",
        "## Findings\n\n### F1: Keys are hashed\n\n**Status:** ✅",
        "## Severity levels\n\n- **Critical**: `rm -rf` and the like",
        "- **Critical**: data loss\n- **High**: wrong results\n- **Low**: polish",
        "Severity: **high** = data loss; **low** = polish.\n\n## Notes\n\nText.",
        "## High-level issues\n\nText.\n\n## 中间件问题\n\n正文。",
        "### Ownership tests (CRITICAL)\n\n| Test | Result |\n|-|-|\n| a | ok |",
        "```\n### HIGH: The pool leaks\n```",
        "**Important:** run the migration first.\n\n- **Note:** see `a.py:3`",
        "## Findings\n\nNo new findings.\n\n- `a.py:3` closes its files\n- D15 remains true",
        "## Sources of findings\n\n1. **The first audit.** Text.",
        "## Verification\n\n- **High** load was tried on `a.py:3`",
        "| Area | Risk | Notes |\n|-|-|-|\n| Triggers | Low | Fine |",
    ],
)
def test_what_only_looks_like_a_finding_is_none(body):
    assert found(body) == []


@pytest.mark.parametrize(
    "fields",
    [
        "**Severity:** Low (remote)\n**Location:** `a.py:3`\n**Fix:** Close it.",
        "- **Severity:** Low — only on retry\n- **File:** `a.py:3`\n- **Issue:** It stays open.",
        "**File:** `a.py:3` | **Severity:** Low",
        "**Issue:** it stays open (low risk).\n**Location:** `a.py:3`\n**Severity:** Low",
        "🔵 **Low** | `a.py:3`\n\nIt stays open.",
    ],
)
def test_the_fields_of_a_plain_heading_are_no_finding_of_their_own(fields):
    assert found(f"## Storage\n\n### {LEAK}\n\n{fields}") == [("low", LEAK)]


@pytest.mark.parametrize(
    "body", ["- On retry\n- On error", "Twice:\n\n1. **On retry.** A.\n2. **On error.** B."]
)
@pytest.mark.parametrize("heading", ["HIGH: The pool leaks", "The pool leaks (High)"])
def test_a_list_under_a_rated_title_does_not_split_it(heading, body):
    assert found(f"## Findings\n\n### {heading}\n\n{body}") == [("high", LEAK)]
