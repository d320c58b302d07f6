"""What the learned models see of a candidate: its own marks and words, and how its neighbours scored."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import repeat

from sitegen.model.scales import SEVERITY_RANK
from sitegen.readers.markdown import marks
from sitegen.readers.markdown.passage import Passage, key_of, up_to_title
from sitegen.readers.markdown.repeats import Twins, are_apart, grouped, terms_of, terms_of_body
from sitegen.readers.markdown.sections import role_of
from sitegen.readers.markdown.tables import is_a_count
from sitegen.readers.prose.inline import ends_in_a_colon
from sitegen.readers.words.vocabulary import Vocabulary, words_of

Measures = dict[str, float]

# A file with a line, "a.py:3", and any file, "a.py". Quicker than reading the places, and as telling.
_LINE = re.compile(r"\.[A-Za-z]{1,5}`?(?::|#L|,? \(?lines? )~?\d")
_FILE = re.compile(r"\.(?<=\w\.)[a-z]{1,4}[`:\s)]")
# An emoji or a task's box.
_SIGN = re.compile(r"[☀-➿⭐🌀-🫿]|\[[ xX]\]")
_SIGNS = {
    "alarm": "🔴🟠🟡🚨🐛🔥❗⛔", "warning": "⚠", "cross": "❌✗✘", "tick": "✅✔✓", "calm": "🟢🔵⚪💡ℹ",
    "box": ["[ ]"], "ticked box": ["[x]", "[X]"],
}  # fmt: skip
_KIND_OF_SIGN = {sign: kind for kind, signs in _SIGNS.items() for sign in signs}
# A number by which one finding refers to another: "#3".
_REFERENCE = re.compile(r"#\d{1,2}\b|§ ?\d")
# What a group's members are compared by.
_SHARED = (
    "id", "rated", "bold", "field fix", "field location", "field severity", "cites line", "complaints",
    "approvals", "sign tick", "status fixed", "status passed", "is field", "is name", "length", "advice",
)  # fmt: skip
_OF_PARENT = ("id", "rated", "number", "is name", "is field", "level", "title words", "field fix",
              "field severity", "field location", "shape heading", "shape item", "ends in colon",
              "sign tick", "sign warning", "sign cross", "sign alarm", "complaints", "approvals",
              "says nothing")  # fmt: skip
_LIKELY = 0.4


def measures_of(passages: list[Passage], lines: list[str], vocabulary: Vocabulary) -> dict[Passage, Measures]:
    """The numbers that follow from the text alone. One that is zero is left out."""
    offsets = [0]
    for line in lines:
        offsets.append(offsets[-1] + len(line) + 1)
    measures = {passage: _own(passage, offsets, vocabulary) for passage in passages}
    shared = {
        passage: {name: own[name] for name in _SHARED if name in own} for passage, own in measures.items()
    }
    for passage, own in measures.items():
        if passage.parent:
            above = measures[passage.parent]
            own.update({f"parent {name}": above[name] for name in _OF_PARENT if name in above})
            own["depth"] = above.get("depth", 0) + 1
            is_inside = above.get("inside a finding") or above.get("id") or above.get("field severity")
            own["inside a finding"] = bool(is_inside and passage.parent.level)
    for group in grouped(passages):
        totals: Measures = defaultdict(float)
        for passage in group:
            for name, value in shared[passage].items():
                totals[name] += value
        means = {f"siblings {name}": total / len(group) for name, total in totals.items()}
        if parent := group[0].parent:
            for name in ("id", "rated", "bold", "field fix"):
                key = f"children {name}"
                measures[parent][key] = measures[parent].get(key, 0) + totals.get(name, 0)
        for position, passage in enumerate(group):
            measures[passage].update(means, siblings=len(group), position=position)
    return measures


def tokens_of(passage: Passage, measures: Measures) -> dict[str, Collection[str]]:
    """What the linear model weighs. The sum for each part is a measure for the trees."""
    title = terms_in(passage.head.title)
    own = {f"word {term}" for term in terms_in(passage.lead)[:40]}
    if title:
        own.update((f"first {passage.shape} {title[0]}", f"last {passage.shape} {title[-1]}"))
    below = {f"field {item.label or item.written.lower()[:20]}" for _, item in passage.fields[:8]}
    if passage.shape == "heading":
        own.update(f"heading {term}" for term in title)
        below.update(f"text {term}" for term in terms_in(passage.text)[:20])
    above = _words_above(passage.parent, tuple(passage.columns.headings[:10]) if passage.columns else ())
    return {
        "own words": own,
        "words below": below,
        "words above": above,
        "marks": [*map(_mark, repeat(passage.shape), measures, map(_band, measures.values()))],
    }


@lru_cache(maxsize=16)
def _words_above(parent: Passage | None, columns: tuple[str, ...]) -> frozenset[str]:
    tokens = {f"column {term}" for cell in columns for term in terms_in(cell)[:3]}
    for above in up_to_title(parent):
        name = "parent" if above is parent else "above"
        for term in terms_in(above.lead)[:10]:
            tokens.update((f"{name} {term}", f"above {term}"))
    return frozenset(tokens)


def around(passages: list[Passage], twins: Twins) -> dict[Passage, Measures]:
    """For each passage, the scores of its parents, children, siblings and twins, and of the file."""
    found: dict[Passage, Measures] = {passage: {"score": passage.score} for passage in passages}
    for passage in reversed(passages):
        if passage.parent in found:
            own, above = found[passage], found[passage.parent]
            above["best child"] = max(above.get("best child", 0), passage.score)
            above["best below"] = max(above.get("best below", 0), own.get("best below", 0), passage.score)
            above["sum below"] = above.get("sum below", 0) + own.get("sum below", 0) + passage.score
    total = sum(passage.score for passage in passages)
    by_shape: Measures = defaultdict(float)
    styles: dict[object, list[float]] = defaultdict(list)
    for passage in passages:
        by_shape[f"sum of {passage.shape}s"] += passage.score
        by_shape["sum with ids"] += passage.score * bool(passage.head.stated_id)
        by_shape["sum rated"] += passage.score * bool(passage.rating)
        styles[_style(passage)].append(passage.score)
    style_sums = {style: sum(scores) for style, scores in styles.items()}
    best = max((passage.score for passage in passages), default=0)
    before = 0.0
    for passage in passages:
        own, style = found[passage], _style(passage)
        if passage.parent in found:
            own["parent score"] = passage.parent.score
            own["best above"] = max(passage.parent.score, found[passage.parent].get("best above", 0))
        own.update(by_shape, best=best, before=before, **_of_twins(passage, twins.get(passage, [])))
        own["short of best"] = best - passage.score
        own["style mean"] = (style_sums[style] - passage.score) / max(1, len(styles[style]) - 1)
        own["style share"] = style_sums[style] / (total + 0.01)
        before += passage.score
    _add_echoes(passages, found)
    for group in grouped(passages):
        _add_siblings(group, found, total)
    return found


def _own(passage: Passage, offsets: list[int], vocabulary: Vocabulary) -> Measures:
    head, context, lead = passage.head, passage.context, passage.lead
    opening = passage.text[:600] if passage.shape == "heading" else ""
    cells = " ".join(item.value for _, item in passage.fields)[:400] if passage.columns else ""
    end, start = min(passage.end, len(offsets) - 1), f"{lead[:400]} {opening} {cells} "
    own: Measures = {
        f"shape {passage.shape}": 1,
        f"role {context.role}": 1,
        f"status {head.status}": 1,
        f"section status {context.status}": 1,
        "level": passage.level,
        "id": bool(head.stated_id),
        "named": head.named,
        "mention": head.mention,
        "number": bool(head.number),
        "rated": bool(head.rating),
        "marked": passage.is_marked,
        "tentative": head.tentative,
        "section rated": bool(context.rating),
        "gravity": 6 - SEVERITY_RANK[passage.rating.severity] if passage.rating else 0,
        "field led": head.field_led,
        "bold": head.bold,
        "category": bool(head.category),
        "is name": passage.is_name,
        "is field": bool(passage.label),
        f"opens as {passage.label}": 1,
        "lists findings": context.lists_findings,
        "vague": context.is_vague,
        "explicit": context.is_explicit,
        "aside": context.is_aside,
        "worrying topic": bool(context.topic and vocabulary.worries.within(context.topic)),
        "title words": len(words_of(head.title)),
        "lead length": len(lead),
        "length": offsets[end] - offsets[min(passage.line - 1, end)],
        "text length": len(passage.text),
        "where": passage.line / len(offsets),
        "file length": offsets[-1],
        "children": len(passage.children),
        "code blocks": [block.kind for block in passage.blocks].count("code"),
        "code spans": lead.count("`") // 2,
        "fields": len(passage.fields),
        "laid out": bool(passage.fields) and passage.is_laid_out_as_finding,
        "cites line": bool(_LINE.search(start)),
        "names file": bool(_FILE.search(start)),
        "complaints": len(vocabulary.complaints.within(lead)),
        "approvals": len(vocabulary.approvals.within(lead)),
        "text complaints": len(vocabulary.complaints.within(opening or cells)),
        "text approvals": len(vocabulary.approvals.within(opening or cells)),
        "advice": bool(vocabulary.advice.leading(head.title)),
        "says nothing": vocabulary.says_nothing_found(head.title),
        "text says nothing": bool(opening) and vocabulary.says_nothing_found(opening),
        "count": is_a_count(head.title),
        "ends in colon": ends_in_a_colon(lead),
        "question": "?" in lead[:200] or "？" in lead[:200],
        "link": lead.startswith("[") and "](" in lead[:200],
        "refers": bool(_REFERENCE.search(f"{lead[3:300]} {cells}")),
    }
    for label, _ in passage.fields:
        own[f"field {label}"] = own.get(f"field {label}", 0) + 1
    for sign in _SIGN.findall(f"{lead[:200]} {cells}")[:3]:
        own[f"sign {_KIND_OF_SIGN.get(sign, 'other')}"] = 1
    if passage.shape == "heading":
        own[f"opens {role_of(lead, vocabulary)}"] = 1
        own[f"over {passage.blocks[0].kind if passage.blocks else None}"] = 1
        own["text tick"] = "✅" in opening
    if columns := passage.columns:
        own.update({f"column {label}": 1 for label in columns.labels})
        own[f"titled by {'nothing' if columns.title is None else columns.labels[columns.title]}"] = 1
        own["severity column"], own["columns"] = columns.severity is not None, len(columns.labels)
    return {name: value for name, value in own.items() if value}


@lru_cache(maxsize=2048)
def terms_in(text: str) -> tuple[str, ...]:
    """In order. Numbers say little, and one character of a script without spaces is taken with the next."""
    words = words_of(text)
    if text.isascii():
        return tuple([word[:7] for word in words if not word[-1].isdigit()])
    pairs = zip(words, [*words[1:], ""], strict=False)
    return tuple(
        word + after[:1] if word >= "\u3040" and len(word) == 1 else word[:7]
        for word, after in pairs
        if not word[-1].isdigit()
    )


@lru_cache(maxsize=4096)
def _band(value: float) -> int | None:
    return int(value * 3).bit_length() if value else None


@cache
def _mark(shape: str, measure: str, band: int | None) -> str:
    return f"{shape}: {measure} ~{band}"


def _style(passage: Passage) -> object:
    """What the findings of one review tend to share, wherever they stand."""
    head = passage.head
    return passage.shape, passage.level, head.bold, bool(head.stated_id), bool(head.number), bool(head.rating)


def _of_twins(passage: Passage, twins: list[tuple[Passage, float]]) -> Measures:
    if not twins:
        return {}
    twin, alike = max(twins, key=lambda pair: pair[0].score * pair[1])
    ours, theirs = _size(passage), _size(twin)
    return {
        "twin": alike * twin.score,
        "twin likeness": alike,
        "twin ahead": twin.score - passage.score,
        "twin size": theirs / (ours + theirs),
        "fuller twin": alike * twin.score * (theirs > ours),
        "shorter twin": max((like for other, like in twins if _size(other) < ours), default=0),
        "twin is earlier": twin.line < passage.line,
        "twin is heading": twin.shape == "heading",
    }


def _size(passage: Passage) -> int:
    return 1 + len(passage.lead) + len(passage.text) + sum(len(item.text) for _, item in passage.fields)


def _add_echoes(passages: list[Passage], found: dict[Passage, Measures]) -> None:
    """An action plan restates findings in other words, but with their ids and the names in their text."""
    likely = [passage for passage in passages if passage.score > _LIKELY]
    by_term: dict[str, list[Passage]] = defaultdict(list)
    ids = {key_of(passage.head.stated_id): passage for passage in likely if passage.head.stated_id}
    for passage in likely:
        for term in terms_of(passage.lead) | terms_of_body(passage):
            by_term[term].append(passage)
    rare = max(2, min(len(likely) // 3, 12))
    for passage in passages:
        terms = terms_of(passage.lead)
        lists = (by_term.get(term, ()) for term in sorted(terms))
        echoes = Counter(other for listed in lists if len(listed) <= rare for other in listed)
        for other, count in echoes.most_common(4):
            if are_apart(other, passage):
                found[passage].update({"echo": count / (len(terms) + 2), "echoed words": count})
                found[passage]["echo size"] = _size(other) / _size(passage)
                break
        cited = (ids.get(key_of(name)) for name in _ids_in(passage)) if ids else ()
        found[passage]["cites findings"] = sum(are_apart(other, passage) for other in cited if other)


def _ids_in(passage: Passage) -> Iterator[str]:
    cells = (item.value[:60] for _, item in passage.fields) if passage.columns else ()
    return (match[0] for match in marks.ONE_ID.finditer(" ".join([passage.lead[:300], *cells])))


def _add_siblings(group: list[Passage], found: dict[Passage, Measures], total: float) -> None:
    scores = [passage.score for passage in group]
    summed, others = sum(scores), max(1, len(group) - 1)
    below = sum(found[passage].get("sum below", 0) for passage in group)
    shared = {
        f"siblings {name}": sum(found[passage].get(name, 0) for passage in group) / len(group)
        for name in ("twin", "fuller twin", "shorter twin", "echo", "cites findings", "best below")
    }
    shared.update({"best sibling": max(scores), "sum elsewhere": total - summed - below})
    for index, passage in enumerate(group):
        found[passage].update(shared)
        found[passage]["siblings score"] = (
            (summed - passage.score) / others if len(group) > 1 else passage.score
        )
        found[passage]["previous"] = scores[index - 1] if index else passage.score
        found[passage]["next"] = scores[min(index + 1, len(group) - 1)]
