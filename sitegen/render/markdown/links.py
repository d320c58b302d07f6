"""Where links and images may lead. One that would break, or would call another host, becomes less."""

import html
import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from markdown_it.common.utils import normalizeReference

BARE = "bare"  # An element that shows only what it holds, since nh3 drops a tag that it does not know.
# A link's target, in one of two groups: "<a b.md>", "a_(b).md".
DESTINATION = r"(?:<([^<>\n]*+)>|((?:\\.|[^\s()]|\([^\s()]*+\))*+))"
_INLINE_TARGET = re.compile(rf"\]\(\s*+{DESTINATION}")
_DEFINED_TARGET = re.compile(r"\]:\s*+(?:<([^<>\n]*+)>|(\S++))")
_TAG_TARGET = re.compile(r"""(?:href|src)=(?:["']([^"'<>]*+)|([^\s"'<>]++))""")
# An address that a page may link to: "https://host", "mailto:a@b".
_WEB = re.compile(r"https?://[^\s/]|mailto:\S", re.IGNORECASE)
# Any address with a scheme or a host: "javascript:", "//host". But "cart.py:12" is a file.
_FOREIGN = re.compile(r"[a-z][a-z\d+-]*+:|//", re.IGNORECASE)
# An escaped character, or an entity: "\(", "&amp;".
_SPELLED = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w{1,32};")
_IMAGE = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|svg)(?:$|[?#])", re.IGNORECASE)
# What a link or a footnote refers to: "[docs]", "[^1]".
LABEL = re.compile(r"\[([^\[\]\n]{1,999})\]")
# A link's or footnote's definition, with the indented lines that continue it: "[^1]: Why", "[docs]: a.md".
_DEFINITION = re.compile(rf"^ {{0,3}}{LABEL.pattern}:[ \t]*+\S.*+(?:\n++[ \t]++\S.*+)*+", re.MULTILINE)
_LINK = re.compile(r"""[^\]]*+\]:\s*+(?:<[^<>]*+>|\S++)(?:\s++["'(].*+)?\s*+""")

Resolver = Callable[[str], str | None]


def local_targets(text: str, *, anchors: bool = False) -> Iterator[str]:
    """The targets of local links and images, as written and once each. Look-alikes in code come too."""
    found = _INLINE_TARGET.findall(text) + _DEFINED_TARGET.findall(text) + _TAG_TARGET.findall(text)
    for target in dict.fromkeys(bracketed or bare for bracketed, bare in found):
        if target and (anchors or target[0] != "#") and not _FOREIGN.match(target):
            yield target


def may_lead_somewhere(target: str) -> bool:
    return bool(target and (_WEB.match(target) or not _FOREIGN.match(target)))


def literal_target(written: str) -> str:
    return _SPELLED.sub(lambda spelled: spelled[1] or html.unescape(spelled[0]), written)


def definitions(text: str) -> dict[str, str]:
    """What a document defines, by label, as it is written."""
    found = _DEFINITION.finditer(text) if "]:" in text else ()
    return {normalizeReference(one[1]): one[0].lstrip() for one in reversed(list(found))}


def with_definitions(part: str, known: dict[str, str]) -> str:
    """A part of a document, after which come the definitions that it uses and lacks."""
    own = definitions(part) if known else {}
    used = dict.fromkeys(map(normalizeReference, LABEL.findall(part) if known else ()))
    lacking = (label for label in used if label in known and label not in own)
    # "[P1]: The pool leaks" is prose, where "[docs]: a.md" is a link.
    needed = [known[label] for label in lacking if label[0] == "^" or _LINK.fullmatch(known[label])]
    return "\n\n".join([part, *needed])


def resolve_links(element: Element, resolve: Resolver, *, in_link: bool = False) -> None:
    """Keep links to the web, and local ones for which `resolve` gives an address."""
    if element.tag in ("a", "img"):
        target = element.get("href") or element.get("src") or ""
        on_web = _WEB.match(target)
        address = target if on_web else resolve(target)
        if element.tag == "img" and address and not on_web and _IMAGE.search(address):
            element.set("src", address)
            element.set("alt", element.get("alt") or target)
            return
        label = element.get("alt") or element.text or ""
        element.text = label if label.strip() or len(element) else target
        title = {"title": element.attrib["title"]} if "title" in element.attrib else {}
        if address and not in_link:
            element.tag, element.attrib, in_link = "a", {"href": address, **title}, True
        else:
            element.tag, element.attrib = BARE, {}
    for child in element:
        resolve_links(child, resolve, in_link=in_link)
