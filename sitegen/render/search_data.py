"""What the search box and the explorer load: classic scripts, since `fetch` fails on `file://`.

Issues, runs and documents come in parts, oldest first, so that a new run leaves most files as they are.
Each part has its rows, and a list of its words with the rows that hold each. A query is matched inside those
words, which finds parts of identifiers, paths and CJK phrases alike, without the browser holding every text.
"""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from operator import sub
from typing import Any, TypeVar

from sitegen.model import Issue, Run
from sitegen.model.finding import place_text
from sitegen.render.catalog import Catalog, is_never_rechecked
from sitegen.render.page import Data
from sitegen.render.words import LABELS, clip, day, label

Item = TypeVar("Item")

_PART_ISSUES = 500
_PART_PAGES = 200
# static/js/words.js treats a query in the same way.
_PLAIN = str.maketrans(
    {"ß": "ss", "æ": "ae", "ð": "d", "ø": "o", "đ": "d", "ı": "i", "ł": "l", "œ": "oe", "ς": "σ"}
)
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]")
# Brackets and signs beside a path's slashes: "app/[id]/page.tsx", "node_modules/@scope".
_BY_SLASH = re.compile(r"[)\]]{1,2}/[@(\[$+]{0,2}|/[@(\[$+]{1,2}")
# What joins words into one, so that "src/pay-run.py:31-40" can be found as a whole.
_JOINERS = "-./:"
_WORD = re.compile(rf"[{_JOINERS}\w]+")
_TO_WORDS = bytes(code if code < 128 and _WORD.match(chr(code)) else 32 for code in range(256))
# What `script` escapes: \\, \' and \u003c.
_ESCAPE = re.compile(r"\\([\\'])|\\u003c")


def search_data(catalog: Catalog) -> Iterator[Data]:
    history = catalog.history
    issues = _parts(history.issues, _PART_ISSUES)
    runs = [
        ([run.url, clip(run.title), f"{day(run.date)} · {label(run.source)}"], _run_texts(run))
        for run in history.runs
    ]
    documents = [
        ([one.url, clip(one.title), clip(one.path)], [one.title, f"{one.root}/{one.path}", one.text])
        for one in history.documents
    ]
    pages = {"runs": _parts(runs, _PART_PAGES), "documents": _parts(documents, _PART_PAGES)}
    counts = {"issues": len(issues), **{kind: len(parts) for kind, parts in pages.items()}}
    labels = {key: name for key, name in LABELS.items() if key}
    yield Data("data/index.js", script, {"parts": counts, "labels": labels})
    for number, part in enumerate(issues):
        yield Data(f"data/issues-{number}.js", script, [_row(issue, catalog) for issue in part])
        yield Data(f"data/words-{number}.js", word_script, [_texts(issue, catalog) for issue in part])
    for kind, parts in pages.items():
        yield from (Data(f"data/{kind}-{number}.js", page_script, part) for number, part in enumerate(parts))


def _parts(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _row(issue: Issue, catalog: Catalog) -> list[Any]:
    runs = [catalog.findings[finding][0] for finding in issue.findings if finding in catalog.findings]
    return [
        issue.url,
        clip(issue.title),
        issue.severity,
        issue.state,
        int(issue.regressed),
        clip(issue.path or ""),
        issue.line or 0,
        issue.category or "",
        issue.agents,
        sorted({run.source for run in runs}),
        sorted({run.review for run in runs}),
        day(issue.first_seen) if issue.first_seen else "",
        day(issue.last_seen) if issue.last_seen else "",
        len(issue.findings),
        int(is_never_rechecked(issue)),
        issue.outlook or "",
        issue.owner or "",
        issue.link or "",
        int(issue.withheld),
    ]


def _texts(issue: Issue, catalog: Catalog) -> list[str]:
    texts = [issue.id, issue.title, place_text(issue.path or "", issue.line), issue.category or ""]
    texts += [issue.owner or "", issue.link or ""]
    findings = [catalog.findings[key][1] for key in issue.findings if key in catalog.findings]
    for finding in [catalog.earlier[issue.id].finding] if issue.id in catalog.earlier else findings:
        texts += [finding.id, finding.stated_id or "", finding.rule or "", finding.title]
        texts += [finding.description, finding.suggestion, finding.ruling, *finding.manual_steps]
        texts += [detail.text for detail in finding.details]
        texts += [
            f"{place_text(at.path, at.line, at.end_line)} {at.symbol or ''}" for at in finding.locations
        ]
    return texts


def _run_texts(run: Run) -> list[str]:
    """A Markdown review may say more than was read from it. Other reports only repeat their findings."""
    reports = [report.text for report in run.reports] if run.inferred else []
    return [run.title, run.review, day(run.date), label(run.source), run.path, run.id, run.summary, *reports]


def words_in(text: str) -> set[str]:
    """Without letter case and accents."""
    if text.isascii():
        return _words_in(text)
    # One dash would send a whole document the slow way.
    chunks = set(text.split())
    other = set(filterfalse(str.isascii, chunks))
    return _words_in(" ".join(chunks - other)) | _words_in(" ".join(other))


def _words_in(text: str) -> set[str]:
    if not text.isascii():
        plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).lower()).translate(_PLAIN)
        text = unicodedata.normalize("NFC", plain)
    text = _BY_SLASH.sub("/", text.lower().replace("\\", "/"))
    # The same words, several times as fast.
    words = text.encode().translate(_TO_WORDS).decode().split() if text.isascii() else _WORD.findall(text)
    return {word.strip(_JOINERS) for word in set(words)} - {""}


def _vocabulary(rows_texts: list[list[str]]) -> dict[str, Any]:
    rows: dict[str, list[int]] = defaultdict(list)
    for row, texts in enumerate(rows_texts):
        for word in words_in(" ".join(texts)):
            rows[word].append(row)
    # Common words first: a query of one letter then covers every row early, and stops.
    words = sorted(rows, key=lambda word: (-len(rows[word]), word))
    steps = [list(map(sub, rows[word], [0, *rows[word]])) for word in words]
    return {"words": " ".join(words), "steps": steps}


def word_script(url: str, issues: list[list[str]]) -> bytes:
    return script(url, _vocabulary(issues))


def page_script(url: str, pages: list[tuple[list[str], list[str]]]) -> bytes:
    return script(url, {"rows": [row for row, _ in pages], **_vocabulary([texts for _, texts in pages])})


def script(url: str, value: Any) -> bytes:
    """Parsing a string is far quicker than parsing the same data as code."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    quoted = text.replace("\\", "\\\\").replace("'", "\\'").replace("<", "\\u003c")
    return f"sitegen.address.receive('{url}',JSON.parse('{quoted}'));\n".encode("utf-8", "replace")


def json_of(data_script: str) -> str:
    """The JSON inside one of these scripts."""
    quoted = data_script.partition("JSON.parse('")[2].rpartition("'));")[0]
    return _ESCAPE.sub(lambda escape: escape[1] or "<", quoted)
