"""The keys and words that findings JSON uses, in the spelling that `snake` gives. Earlier names win."""

from typing import TypeVar

from sitegen.model.scales import FindingStatus, Severity, Verdict
from sitegen.readers.severity import COMMON_WORDS, LOOSE_WORDS

Meaning = TypeVar("Meaning")


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _table(words: dict[Meaning, str]) -> dict[str, Meaning]:
    return {word: meaning for meaning, text in words.items() for word in text.split()}


# Lists.
MAIN_LISTS = _names("findings issues")
OTHER_LISTS = frozenset(
    _names("findings issues comments problems violations vulnerabilities defects bugs concerns blockers nits")
)
# Words of a list's key that say nothing of its findings: "high_priority_issues" is "high".
FILLER = OTHER_LISTS | {"priority", "severity"}
# A list with one of these words in its key restates findings, or holds something else that looks like them.
NOT_FINDINGS = frozenset(
    _names(
        "top key previous prior earlier known expected example examples sample schema properties template "
        "rules checks checklist criteria positive positives strengths praise recommendations actions action "
        "tasks todos steps plan roadmap risks tests cases scenarios requirements candidates raw duplicates "
        "events logs"
    )
)

# A finding's keys.
ID = _names("id finding_id issue_id")
TITLE = _names("title headline summary issue finding problem claim issue_text message")
DESCRIPTION = _names(
    "description body details detail explanation problem issue message comment summary finding text what"
)
SEVERITY = _names("severity issue_severity sev")
RANK = _names("priority level risk risk_level impact")  # These rate a finding only with a severity's word.
SUGGESTION = _names(
    "suggestion suggested_fix fix recommendation remediation recommended_fix proposed_fix required_fix "
    "required_change suggested_change solution"
)
STATUS = _names("status state disposition resolution verdict outcome")
RULING = _names("disposition resolution rejection_reason")
CATEGORY = _names("category type dimension area")
CONFIDENCE = _names("confidence confidence_score issue_confidence")
SNIPPET = _names("code_snippet snippet excerpt")
PATH = _names("file file_path path filename file_name filepath absolute_file_path relative_path")
LINE = _names("line start_line line_start line_number lines line_range line_numbers range start begin")
END_LINE = _names("end_line line_end end")
PLACES = _names("location locations code_location files affected_files where file_line")
REVIEWER = _names("reviewer reviewers reviewed_by agent agents found_by reported_by auditor tool")

# A run's keys.
FRAMES = _names("meta metadata review_metadata run_metadata run review summary review_range")
DATE = _names("date timestamp reviewed_at review_date generated_at created_at completed_at audit_date")
VERDICT = _names("verdict overall_verdict final_verdict decision overall_correctness")
OUTCOME = _names("status result recommendation overall")  # These give a verdict only with a verdict's word.
SUMMARY = _names("summary executive_summary overall_explanation overview overall_assessment")
COMMIT = _names("commit commit_sha reviewed_sha reviewed_commit head_sha sha head")
TOTAL = _names("total_findings findings_count finding_count total_issues issues_count issue_count")
PRAISE = _names("positives strengths praise positive_observations positive_findings")

SEVERITIES: dict[str, Severity] = {
    word.replace(" ", "_"): severity for word, severity in (COMMON_WORDS | LOOSE_WORDS).items()
}
PRAISE_WORDS = frozenset(_names("praise positive strength good"))
STATUSES: dict[str, FindingStatus] = _table(
    {
        "fixed": "fixed resolved closed verified_closed verified_fixed incorporated addressed implemented "
        "remediated applied done",
        "rejected": "rejected dismissed refuted withdrawn invalid false_positive false_positives not_a_bug",
        "contested": "contested disputed",
        "unverified": "unverified unconfirmed",
    }
)
VERDICTS: dict[str, Verdict] = _table(
    {
        "approve": "approve approved pass passed lgtm go accept accepted clean ship patch_is_correct",
        "comment": "comment commented",
        "request_changes": "request_changes changes_requested changes_required needs_changes needs_work "
        "revise needs_revision needs_fixes needs_attention reject rejected fail no_go "
        "patch_is_incorrect",
        "blocked": "block blocked",
        "incomplete": "incomplete error failed timeout timed_out aborted cancelled running "
        "in_progress pending partial inconclusive failure errored crashed canceled interrupted skipped",
    }
)
