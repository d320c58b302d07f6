"""Reviews that were saved badly: wrapped in a fence, with a fence left open, or not written at all."""

import re

from sitegen.readers.prose import ReviewName

# A line that opens or closes code: "```py", "~~~".
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,}) ?([^`\s]*)[^`]*")
# A heading below the title, which code seldom holds: "### F2".
_SUBHEADING = re.compile(r"#{2,4} \S")
# Marks that a converter escaped: "\[High\]", "1\.", "\*\*".
_ESCAPED = re.compile(r"\\([\[\]])|(?<=\d)\\([.)])|\\(\*)(?=\\\*)|(?<=\\\*)\\(\*)")
# What a tool prints in place of an answer: "API Error: 529", '{"error": …', "You've hit your usage limit".
_ERROR = re.compile(
    r"""\W{0,4}(?:api[ _]error|(?:execution|stream|connection|internal\ server|\w{0,20})\ ?error\b\ ?[:(\d]
    |execution\ error|error"?\ ?:|type":\ ?"error|traceback\ \(|request\ timed\ out|prompt\ is\ too\ long
    |(?:you've\ hit\ your|you\ have\ (?:hit|reached)\ your|claude\ (?:ai\ )?usage)[\w\ ]{0,20}\ limit
    |rate\ limit\ (?:exceeded|reached)|credit\ balance\ is|invalid\ api\ key|not\ logged\ in|overloaded\W*$
    |[\w./-]{1,40}:\ (?:[\w-]{1,20}:\ )?command\ not\ found)""",
    re.IGNORECASE | re.VERBOSE,
)
# The same, where it can be nothing else, as the last line of a review that broke off.
_BROKE_OFF = re.compile(r"\W{0,4}(?:API Error\b|Execution error$|You've hit your [\w ]{0,20}limit)")
_LONGEST_ERROR = 1500
_MOST_CHATTER = 12  # Lines around a wrapped review.


def mended(text: str) -> str:
    """The text as its writer meant it to be parsed. Every line keeps its number."""
    if "\\" in text and _escapes_its_marks(text):
        text = _ESCAPED.sub(lambda mark: mark[mark.lastindex or 0], text)
    if "```" not in text and "~~~" not in text:
        return text
    lines = text.split("\n")
    fences = [(n, match[1], match[2]) for n, line in enumerate(lines) if (match := _FENCE.fullmatch(line))]
    for number in _wrapper(lines, fences):
        lines[number] = ""
    _close_fences(lines, [fence for fence in fences if lines[fence[0]]])
    return "\n".join(lines)


def failure_in(text: str, name: ReviewName, is_named_as_review: bool) -> str | None:
    """Why this is a review that failed, as a sentence."""
    text = text.strip()
    if not text:
        is_expected = is_named_as_review or name.round or name.reviewer or name.follow_up
        return "The file is empty, so the review was never written." if is_expected else None
    lines = [line for line in text[:_LONGEST_ERROR].split("\n") if line.strip() and line[0] not in "#`"]
    if len(text) <= _LONGEST_ERROR and lines and _ERROR.match(lines[0]):
        return f"It holds an error in place of a review: {lines[0][:120]}"
    if _BROKE_OFF.match(last := text.rpartition("\n")[2]):
        return f"The review breaks off with an error: {last[:120]}"
    return None


def _escapes_its_marks(text: str) -> bool:
    """In a line that is a heading or an item. Elsewhere a backslash is more likely part of a pattern."""
    return (
        re.search(r"^(?:#{1,6} |[-*] )?(?:\d{1,3}\\[.)] |\*{0,2}\\\[\w|\\\*\\\*)", text, re.MULTILINE)
        is not None
    )


def _wrapper(lines: list[str], fences: list[tuple[int, str, str]]) -> list[int]:
    """The lines of a fence that holds the whole document, with only a few words around it."""
    if not fences or fences[0][2].lower() not in ("", "markdown", "md"):
        return []
    first, last = fences[0][0], fences[-1][0]
    is_closed = len(fences) % 2 == 0 or fences[-1][1] != fences[-2 if len(fences) > 1 else 0][1]
    inside = lines[first + 1 : last if is_closed else None]
    around = [line for line in [*lines[:first], *(lines[last + 1 :] if is_closed else ())] if line.strip()]
    if len(around) > _MOST_CHATTER or any(line.startswith("##") for line in around):
        return []
    opens_as_prose = fences[0][2] or next((line for line in inside if line.strip()), "").startswith("#")
    if not opens_as_prose or not any(map(_SUBHEADING.match, inside)):
        return []
    has_title = any(line.startswith("#") for line in around)
    return [] if has_title and not fences[0][2] else [first, last] if is_closed else [first]


def _close_fences(lines: list[str], fences: list[tuple[int, str, str]]) -> None:
    """A fence that is left open ends at the blank line before the next heading.

    It was left open if the file ends in it, or if another opens in it after a heading.
    """
    opened: tuple[int, str, str] | None = None
    for number, mark, language in [*fences, (len(lines), "", "")]:
        if opened and not language and mark.startswith(opened[1]):
            opened = None
        elif opened and (not mark or (mark == opened[1] and opened[2].lower() not in ("markdown", "md"))):
            between = range(opened[0] + 1, number - 1)
            gap = next((n for n in between if not lines[n].strip() and _SUBHEADING.match(lines[n + 1])), None)
            if gap is not None:
                lines[gap], opened = opened[1], (number, mark, language)
        elif not opened:
            opened = (number, mark, language)
