"""What a run reviewed, and its place among the runs of that review."""

from collections.abc import Mapping
from typing import Any

from sitegen.git import COMMIT
from sitegen.readers.fields import Fields
from sitegen.readers.ultra import names
from sitegen.readers.ultra.rechecks import Recheck

# Successive reviews of these branches look at unrelated changes.
_TRUNKS = frozenset({"main", "master", "trunk", "develop", "dev", "head"})
_USUAL_MODES = frozenset({"all", "full", "task", "change", "plan"})


def describe_target(
    hints: Mapping[str, Any], session: str | None, stated: Fields, recheck: Recheck, head: str | None
) -> dict[str, Any]:
    """Those fields of a run, from its summary or packet (`stated`), then the index, then its name."""
    name = hints["name"] if names.is_run_name(hints["name"]) else session or hints["name"]
    parsed = names.parse_run_name(name)
    parent = recheck.parent or hints.get("parent")
    modes = [mode.lower() for mode in (stated.text("mode"), hints.get("mode"), parsed.mode) if mode]
    partial = recheck.stated or not names.PARTIAL_MODES.isdisjoint(modes)
    mode = next(iter(modes), "recheck" if partial else None)
    branch = stated.text("branch") or hints.get("branch")
    change = _change(stated, mode)
    review = change or hints.get("review") or branch or names.parse_run_name(parent or name).review
    review = " ".join(review.split())
    head = stated.text("head") or head
    commit = head.lower() if head and COMMIT.fullmatch(head) else None
    title = review if parsed.branch_slug or change else " ".join(name.split())
    if (parsed.iteration or 0) > 1 and (parsed.branch_slug or change):
        title += f", iteration {parsed.iteration}"
    return {
        "title": title if mode is None or mode in _USUAL_MODES or mode in title else f"{title} ({mode})",
        "review": review,
        "parent": parent,
        "round": parsed.iteration,
        "mode": mode,
        "partial": partial,
        "moving_target": review.lower() in _TRUNKS or bool(head and not commit),
        "branch": branch,
        "commit": commit,
    }


def _change(stated: Fields, mode: str | None) -> str | None:
    """From v2 on, a change's plan, each of its tasks and the whole of it are reviewed apart."""
    change = stated.text("change_id")
    tasks = stated.texts("task_ids") if mode == "task" else ()
    part = ", ".join(sorted(tasks)) or ("plan" if mode == "plan" else None)
    return f"{change}: {part}" if change and part else change
