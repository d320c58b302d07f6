"""Each bot's markup."""

import pytest

from tests.support.pulls import LEAK, answer, comment, remark, rest_comment, rest_review, thread
from tests.support.reading import codes, details, read_all, read_one

TITLE = "Refunds can be paid twice"
SENTENCE = LEAK.removesuffix(".")
BADGE = "**<sub><sub>![P0 Badge](https://example.com/p0)</sub></sub>"


def said(run):
    return [
        (item.severity, item.title, *((place.path, place.line, place.end_line) for place in item.locations))
        for item in run.findings
    ]


@pytest.mark.parametrize(
    ("login", "body", "expected"),
    [
        ("coderabbitai", f"_⚠️ Potential issue_ | _🟠 Major_\n\n**{TITLE}.**\n\n{LEAK}", "coderabbit high"),
        (
            "coderabbitai",
            f"_ΓÜá Potential issue_ | _≡ƒƒí Minor_\r\n\r\n**{TITLE}**\r\n\r\n{LEAK}",
            "coderabbit low",
        ),
        ("coderabbitai", f"_🧹 Nitpick (assertive)_\n\n**{TITLE}**\n\n{LEAK}", "coderabbit low"),
        ("coderabbitai", f"_🛠️ Refactor suggestion_\n\n**{TITLE}** {LEAK}", "coderabbit unknown"),
        (
            "coderabbitai",
            f'**<img alt=""> Critical** · **Payments**\n\n**{TITLE}**\n{LEAK}',
            "coderabbit critical",
        ),
        (
            "chatgpt-codex-connector",
            f"{BADGE}  {TITLE}**\n\n{LEAK}\n\nUseful? React with 👍.",
            "codex critical",
        ),
        ("cursor", f"### {TITLE}\n\n**Medium Severity**\n\n{LEAK}\n<sup>Ad</sup>", "cursor-bugbot medium"),
        ("cursor", f"### Bug: {TITLE}\n\n{LEAK}", "cursor-bugbot unknown"),
        ("greptile-apps", f'<a href="#"><img alt="P1"></a> **{TITLE}**\n\n{LEAK}', "greptile high"),
        ("claude", f"🟡 nit (optional): **{TITLE}**\n\n{LEAK}", "claude low"),
        ("claude", f"🟣 **{TITLE}**\n\n{LEAK}", "claude unknown"),
        ("devin-ai-integration", f"🟡 **{TITLE}**\n\n{LEAK}\n\n---\n*Was this helpful? 👍*", "devin medium"),
        (
            "qodo-code-review",
            f'<img alt="Action required">\n\n1\\. {TITLE} <code>🐞 Bug</code>\n\n<pre>\n{LEAK}\n</pre>',
            "qodo high",
        ),
        ("github-actions", f"{BADGE} {TITLE}**\n\n{LEAK}", "codex critical"),
        ("newcomer", f"**[P1] {TITLE}**\n\n{LEAK}", "newcomer high"),
    ],
)
def test_a_bots_labels_give_the_severity_and_leave_the_text(repo, login, body, expected):
    run = read_one(repo, {"a.json": [rest_comment(1, body, f"{login}[bot]")]})
    (item,) = run.findings
    assert (f"{item.agents[0]} {item.severity}", item.title, item.description) == (expected, TITLE, LEAK)
    assert not run.agents[0].is_person


@pytest.mark.parametrize(
    ("login", "body", "severity"),
    [
        ("Copilot", LEAK, "unknown"),
        ("Copilot", f"[nitpick] {LEAK}", "low"),
        ("gemini-code-assist[bot]", f"![security-high](a.svg) ![high](b.svg)\n\n{LEAK}", "high"),
        ("claude[bot]", f"🔴 {LEAK}", "high"),
        ("qodo-merge-pro[bot]", f"**Suggestion:** {LEAK} [general, importance: 7]", "medium"),
        ("greptile-apps[bot]", f"**logic:** {LEAK}", "unknown"),
        ("ada", f"nit: {LEAK}", "low"),
        ("ada", f"issue (blocking): {LEAK}", "critical"),
        ("ada", f"**Major:** {LEAK}", "high"),
        ("ada", f"```py\nrefund()\n```\n{LEAK}", "unknown"),
    ],
)
def test_a_comment_with_no_title_takes_its_first_sentence(repo, login, body, severity):
    assert said(read_one(repo, {"a.json": [rest_comment(1, body, login)]}))[0][:2] == (severity, SENTENCE)


@pytest.mark.parametrize(
    "text",
    [
        "High load makes it fail",
        "**Never** log the card",
        "Minor units are lost",
        "It keeps <!-- in the text",
    ],
)
def test_words_of_a_sentence_are_no_label(repo, text):
    (item,) = read_one(repo, {"a.json": [rest_comment(1, text, "ada")]}).findings
    assert (item.severity, item.title) == ("unknown", text.replace("*", ""))


def test_folds_become_the_fix_the_prompt_and_details_and_code_stays_as_written(repo):
    folds = {
        "🧩 Analysis chain": "rg refund",
        "🐛 Proposed fix": "```diff\n-<details>\n ```\n+<b>&amp;\n```",
        "🤖 Prompt for AI Agents": "```\nAdd a key.\n```",
        "Why it matters": "Money.",
    }
    body = f"**{TITLE}**\n\nIt drops `<a>` and `<!--`.\n" + "".join(
        f"<details>\n<summary>{label}</summary>\n\n{text}\n\n</details>\n" for label, text in folds.items()
    )
    (item,) = read_one(repo, {"a.json": [rest_comment(1, body)]}).findings
    assert (item.description, item.suggestion) == ("It drops `<a>` and `<!--`.", folds["🐛 Proposed fix"])
    assert (item.agent_prompt, details(item)) == ("Add a key.", {"Why it matters": "Money."})


def test_a_bare_suggested_change_is_a_finding(repo):
    (item,) = read_one(repo, {"a.json": [rest_comment(1, "```suggestion\nx = 2\n```", "ada")]}).findings
    assert (item.title, item.suggestion) == ("Apply the suggested change", "```\nx = 2\n```")


def test_bugbots_other_places_are_kept(repo):
    body = f"### {TITLE}\n<!-- LOCATIONS START\nsrc/pay.py#L30-L31\nsrc/bank.py#L4-L6\nLOCATIONS END -->"
    run = read_one(repo, {"a.json": [rest_comment(1, body, "cursor[bot]")]})
    assert said(run) == [("unknown", TITLE, ("src/pay.py", 31, None), ("src/bank.py", 4, 6))]


def test_the_settings_remap_a_bots_word(repo):
    (repo / "sitegen.toml").write_text('[severity.github]\n"pre-existing" = "medium"')
    (item,) = read_one(repo, {"a.json": [rest_comment(1, f"🟣 {LEAK}", "claude[bot]")]}).findings
    assert (item.severity, item.stated_severity) == ("medium", "Pre-existing")


def fold(summary, text):
    return f"<details>\n<summary>{summary}</summary><blockquote>\n\n{text}\n\n</blockquote></details>\n"


def quoted(text):
    return "".join(f"> {line}\n" for line in text.splitlines())


def test_coderabbits_body_gives_its_nitpicks_and_remarks_outside_the_diff_but_no_approvals(repo):
    outside = fold("src/bank.py (1)", f"`4-9`: _⚠️ Potential issue_ | _🔴 Critical_\n\n**{TITLE}**\n\n{LEAK}")
    nits = (
        "`2-2`: **Name the constant.**\n\n```\n`7-8`: **Quoted**\n```\n\n---\n\n`5-6`: **Sort the imports.**"
    )
    body = (
        quoted(fold("⚠️ Outside diff range comments (1)", outside))
        + fold("🧹 Nitpick comments (2)", fold("src/tax.py (2)", nits))
        + fold("🟠 Major comments (1)", fold("Round half to even", "`src/tax.py:9`\n**Round half to even**"))
        + fold("📜 Review details", fold("🔇 Additional comments (1)", fold("a.py (1)", "`1-1`: **LGTM!**")))
    )
    run = read_one(repo, {"a.json": [rest_review(body)]})
    assert said(run) == [
        ("critical", TITLE, ("src/bank.py", 4, 9)),
        ("low", "Name the constant", ("src/tax.py", 2, None)),
        ("low", "Sort the imports", ("src/tax.py", 5, 6)),
        ("high", "Round half to even", ("src/tax.py", 9, None)),
    ]
    assert run.is_whole and run.findings[0].description == LEAK
    assert run.findings[0].thread.url.endswith("#pullrequestreview-70")


def test_a_group_in_an_unknown_layout_is_a_gap(repo):
    run = read_one(repo, {"a.json": [rest_review(fold("🧹 Nitpick comments (3)", "Some new layout"))]})
    assert (codes(run), run.has_gaps) == (["count-mismatch"], True)


def test_a_finding_that_a_later_body_repeats_counts_once(repo):
    again = fold("♻️ Duplicate comments (1)", fold("src/pay.py (1)", f"`31-31`: **{TITLE}**"))
    later = rest_review(again, number=71, submitted_at="2026-03-03T10:00:00Z")
    runs = read_all(repo, {"a.json": [rest_comment(1, f"**{TITLE}**"), later]}).runs
    assert [len(run.findings) for run in runs] == [1, 0]


def test_copilots_suppressed_comments_count_although_it_says_that_it_has_none(repo):
    body = (
        "Copilot reviewed 1 out of 1 changed files and generated no new comments.\n\n"
        f"### Suppressed comments (2)\n\n**src/pay.py:31**\n* {LEAK}\n```\npay()\n```\n"
        "**src/tax.py:2**\n\n* [nitpick] Name the constant.\n\n- **Files reviewed:** 1/1"
    )
    run = read_one(repo, {"a.json": [rest_review(body, "copilot-pull-request-reviewer[bot]")]})
    assert said(run) == [
        ("unknown", SENTENCE, ("src/pay.py", 31, None)),
        ("low", "Name the constant", ("src/tax.py", 2, None)),
    ]
    assert run.findings[1].description == "Name the constant."


OVERVIEW = (
    "<!-- ccr-overview-v2 -->\n"
    + fold("<strong>Open (1)</strong>", '- <img alt="High severity"> [Paid twice](#discussion_r1) · New')
    + fold("1 resolved since last review", '- <img alt="Low severity"> [Name it](#discussion_r2)')
    + fold(
        "Previously missed (1)",
        fold('<img alt="Medium severity"> No limit', "").replace(
            "<blockquote>", "\n\n`src/\u200btax.py:4`\n\nAny sum passes."
        ),
    )
)


def test_copilots_overview_rates_its_threads_and_adds_what_it_missed(repo):
    saved = [rest_comment(1, login="Copilot"), rest_review(OVERVIEW, "copilot-pull-request-reviewer[bot]")]
    run = read_one(repo, {"a.json": saved})
    assert said(run) == [
        ("high", SENTENCE, ("src/pay.py", 31, None)),
        ("low", "Name it"),
        ("medium", "No limit", ("src/tax.py", 4, None)),
    ]
    assert [bool(item.thread.resolved) for item in run.findings] == [False, True, False]
    assert run.findings[1].thread.url.endswith("/pull/8#discussion_r2")


def test_greptiles_summary_gives_its_remarks_outside_the_diff(repo):
    entry = f'1. `src/bank.py`, line 4-6 ([link](x))\n\n   <img alt="P2"> **{TITLE}**\n\n   {LEAK}'
    body = f"<h3>Greptile Summary</h3>\nFine.\n{fold('<h3>Comments Outside Diff (1)</h3>', entry)}"
    run = read_one(repo, {"a.json": answer(comments=[remark(1, body, "greptile-apps")])})
    assert said(run) == [("medium", TITLE, ("src/bank.py", 4, 6))]


def test_codexs_body_gives_what_it_could_not_attach(repo):
    link = "https://github.com/acme/shop/blob/ab12cd3/src/my%20bank.py#L4-L6"
    body = f"### 💡 Codex Review\n\n{link}\n{BADGE} {TITLE}**\n\n{LEAK}\n{fold('About Codex', 'Ask it.')}"
    run = read_one(repo, {"a.json": [rest_review(body, "chatgpt-codex-connector[bot]")]})
    assert said(run) == [("critical", TITLE, ("src/my bank.py", 4, 6))]


def test_qodos_summary_settles_its_threads_and_adds_the_rest_but_not_its_earlier_results(repo):
    inner = quoted(fold("Description", "<pre>\n<b><i>tax</i></b> isn&#x27;t rounded.\n</pre>"))
    inner += quoted(
        fold("Code", "<code>[src/tax.py[R4-5]](https://github.com/acme/shop/pull/8#diff-1)</code>")
    )
    body = (
        '<h3>Code Review by Qodo</h3>\n<img alt="Action required">\n'
        + fold(f"1. <s>{TITLE}</s> <code>✗ Dismissed</code>", "")
        + '<img alt="Remediation recommended">\n'
        + fold("View medium (1)", fold("2. Tax drifts <code>🐞 Bug</code>", inner))
        + f"<!-- FOLDED_SECTION_START -->\n{fold('1. An old one', '')}"
    )
    inline = thread(comment(1, f"1\\. {TITLE}\n\n{LEAK}", "qodo-code-review"))
    run = read_one(repo, {"a.json": answer(inline, comments=[remark(2, body, "qodo-code-review")])})
    assert said(run) == [
        ("high", TITLE, ("src/pay.py", 31, None)),
        ("medium", "Tax drifts", ("src/tax.py", 4, 5)),
    ]
    assert (run.findings[0].thread.answer, run.findings[1].description) == (
        "rejected",
        "`tax` isn't rounded.",
    )


def test_pr_agents_guide_and_suggestions_are_read_whoever_posts_them(repo):
    guide = (
        "## PR Reviewer Guide 🔍\n<table>"
        "<tr><td><strong>Security concerns</strong><br>The key is logged.</td></tr>"
        "<tr><td><strong>Recommended focus areas for review</strong><br><details><summary><a href='x'>"
        f"<strong>Possible Issue</strong></a>\n\n{LEAK}\n</summary></details></td></tr></table>"
    )
    text = f"**{LEAK}**\n\n[src/pay.py [30-31]](https://github.com/x#diff-1)\n"
    text += fold("Suggestion importance[1-10]: 9", "Why: money.")
    table = f"## PR Code Suggestions ✨\n{fold('Add a key', text)}{fold('✅ <s>Log it</s>', text)}"
    table += fold("Help", "")
    comments = [remark(1, guide, "github-actions"), remark(2, table, "github-actions")]
    run = read_one(repo, {"a.json": answer(comments=comments)})
    assert said(run) == [
        ("unknown", "The key is logged"),
        ("unknown", SENTENCE),
        ("high", "Add a key", ("src/pay.py", 30, 31)),
        ("high", "Log it", ("src/pay.py", 30, 31)),
    ]
    assert [item.thread.answer for item in run.findings] == [None, None, None, "fixed"]


def test_a_pasted_body_or_pasted_comments_are_one_run(repo):
    comments = f"# By gemini-code-assist[bot]\n\n## `src/pay.py:30-31`\n\n![critical](a.svg)\n\n{LEAK}"
    unsigned = f"## src/pay.py:31\n\n{BADGE} {TITLE}**\n\n{LEAK}"
    files = {"a.md": OVERVIEW, "b.md": comments, "c.md": unsigned}
    first, second, third = read_all(repo, files).runs
    assert (first.agents[0].name, len(first.findings), first.source) == ("copilot", 3, "markdown")
    assert said(second) == [("critical", SENTENCE, ("src/pay.py", 30, 31))]
    assert (third.agents[0].name, said(third)[0][:2]) == ("codex", ("critical", TITLE))


def test_someones_own_text_that_quotes_a_bot_is_left_to_the_markdown_reader(repo):
    files = {
        "README.md": f"# Our bots\n\nCopilot writes:\n\n```\n{OVERVIEW}\n```\n",
        "guide.md": "# A guide to cursor[bot]\n\n## src/pay.py:31\n\nHere.\n\n## Set-up\n\nSign in.",
    }
    assert all(run.inferred for run in read_all(repo, files).runs)
    assert read_all(repo, files).documents


def posted(repo, login, body):
    return read_one(repo, {"a.json": answer(comments=[remark(1, body, login)])})


def test_qodos_compliance_guide_gives_its_concerns_and_broken_rules(repo):
    link = "<a href='https://github.com/x#diff-1'>"
    concern = f"<b>Description:</b> {LEAK}<br><strong>{link}pay.py [30-31]</a></strong>"
    broken = (
        f"**Status:** <br>{link}<strong>No retry limit</strong></a>: It loops.\n\n> Learn more about rules"
    )
    checks = [
        fold(f"<strong>{TITLE}</strong>", concern + fold("Referred Code", "```py\nsend()\n```")),
        fold("<strong>No ticket provided</strong>", "- [ ] Create one"),
        fold("<strong>Naming</strong>", "**Status:** Passed"),
        fold("<strong>Errors</strong>", broken),
    ]
    run = posted(repo, "github-actions", "## PR Compliance Guide\n" + "".join(checks))
    assert said(run) == [("unknown", TITLE, ("pay.py", 30, 31)), ("unknown", "No retry limit")]
    assert (run.agents[0].name, run.findings[1].description) == ("qodo", "It loops.")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("No. The change only renames a field.", 0),
        ("No new security concerns were found.", 0),
        ("No, but the key is logged.", 1),
        ("No check of the caller's role.", 1),
    ],
)
def test_a_denial_of_security_concerns_is_no_finding(repo, text, count):
    guide = f"## PR Reviewer Guide\n<td><strong>Security concerns</strong><br>{text}</td>"
    assert len(posted(repo, "qodo-merge-pro", guide).findings) == count


def test_qodos_new_is_no_category_and_its_hidden_place_counts(repo):
    title = f"1. {TITLE} <code>🐞 Bug</code> <code>⭐ New</code>"
    text = f"<!-- reference\n<code>↗ src/pay.py[R31]</code>\n-->\n{LEAK}"
    run = posted(repo, "qodo-code-review", f"<h3>Code Review by Qodo</h3>\n{fold(title, text)}")
    assert (said(run), run.findings[0].category) == ([("unknown", TITLE, ("src/pay.py", 31, None))], "Bug")


def test_bugbots_hidden_rating_and_a_path_with_a_space_are_read(repo):
    places = "<!-- LOCATIONS START\nsrc/pay.py#L31\nShop App/till.py#L4-L6\nLOCATIONS END -->"
    body = f"### Bug: {TITLE}\n\n<!-- **High Severity** -->\n\n{LEAK}\n\n{places}"
    run = read_one(repo, {"a.json": answer(thread(comment(1, body, "cursor")))})
    assert said(run) == [("high", TITLE, ("src/pay.py", 31, None), ("Shop App/till.py", 4, 6))]
    assert run.findings[0].description == LEAK


def test_bugbots_findings_in_the_body_of_its_review_are_read(repo):
    run = read_one(repo, {"a.json": [rest_review(fold(f"<h3>Bug: {TITLE}</h3>", LEAK), "cursor[bot]")]})
    assert said(run) == [("unknown", TITLE)]


@pytest.mark.parametrize("login", ["claude", "github-actions", "Ada"])
def test_the_list_of_claude_codes_review_command_has_its_places(repo, login):
    link = "https://github.com/acme/shop/blob/ab12cd3/src/pay.py#L30-L31"
    body = f"### Code review\n\nFound 2 issues:\n\n1. {LEAK}\n\n{link}\n\n2. {TITLE}\n\n"
    run = posted(
        repo, login, body + "🤖 Generated with [it](x)\n\n<sub>- If this code review was useful</sub>"
    )
    assert said(run) == [("unknown", SENTENCE, ("src/pay.py", 30, 31)), ("unknown", TITLE)]
    assert run.findings[1].description == TITLE


@pytest.mark.parametrize(
    ("body", "state"),
    [("No issues found. Checked for bugs.", "complete"), ("## Review in progress", "failed")],
)
def test_claudes_clean_note_is_a_run_and_its_placeholder_is_no_clean_one(repo, body, state):
    run = posted(repo, "claude", body)
    assert (run.agents[0].state, run.findings) == (state, ())
