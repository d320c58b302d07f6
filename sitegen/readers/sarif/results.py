"""A run's results, as findings."""

import re
from collections import Counter
from collections.abc import Iterator

from sitegen.model import Detail, Finding, Location, Origin
from sitegen.model.ids import FindingIds, digest
from sitegen.model.scales import FindingStatus, Severity
from sitegen.readers.fields import Fields, as_markdown, fold_key
from sitegen.readers.prose import first_sentence
from sitegen.readers.prose.inline import CODE_SPAN
from sitegen.readers.sarif.places import Places, symbol_of
from sitegen.readers.sarif.rules import Rule, Rules
from sitegen.readers.severity import severity_of

_NO_FINDING = frozenset({"pass", "notapplicable"})
_SCORE_FLOORS: tuple[tuple[float, Severity], ...] = ((9, "critical"), (7, "high"), (4, "medium"), (0, "low"))
# A CVSS score: "7.5".
_SCORE = re.compile(r"[0-9]{1,2}(?:\.[0-9]{1,20})?")
# GitHub takes a zero for no score. Trivy gives it to whatever has not been scored yet.
_NO_SCORE = re.compile(r"0+(?:\.0+)?")
# Ruff's rules for security, and for code that cannot run: "S608", "F821", "E999", "invalid-syntax".
_RUFF_FAULT = re.compile(r"S\d|F[5-7]0|F63|F82|E9|PLE|invalid-syntax|syntax-error")
# A tag that marks a rule as about security: "security", "external/cwe/cwe-78", "OWASP-A03:2021".
_SECURITY_TAG = re.compile(r"security|vulnerab|secret|\bcwe\b|owasp", re.IGNORECASE)
# A tool or tag whose results quote a secret: "Gitleaks", "secret", "external/cwe/cwe-798".
_FINDS_SECRETS = re.compile(
    r"secret|(?:git|better)leaks|trufflehog|ggshield|gitguardian|nosey ?parker|kingfisher"
    r"|\bcwe-(?:259|321|798)\b",
    re.IGNORECASE,
)
# An address that can stand in a Markdown link: "https://example.com/rules#F401".
_WEB_ADDRESS = re.compile(r"https?://[^\s<>()]+")
_MOST_STEPS = 30


def read_results(run: Fields, run_id: str, rules: Rules, places: Places) -> tuple[Finding, ...]:
    ids = FindingIds(run_id)
    findings = [
        _finding(result, kind, ids, rules, places)
        for result in run.objects("results", gap=True)
        if (kind := fold_key(result.text("kind") or "fail")) not in _NO_FINDING
    ]
    # A fingerprint that two results of one run share tells neither from the other.
    uses = Counter(mark for finding in findings for mark in finding.fingerprints)
    return tuple(
        finding
        if (own := tuple(mark for mark in finding.fingerprints if uses[mark] == 1)) == finding.fingerprints
        else finding.model_copy(update={"fingerprints": own})
        for finding in findings
    )


def _finding(result: Fields, kind: str, ids: FindingIds, rules: Rules, places: Places) -> Finding:
    rule, properties = rules.of(result), result.object("properties")
    text = _message(result, rule, rules)
    title = _title(text, rule)
    level = result.text("level") or (_default_level(result, rule, rules) if kind == "fail" else "none")
    scores = (properties.text("security-severity"), rule.security_severity)
    score = next((text for text in scores if text and not _NO_SCORE.fullmatch(text)), None)
    severity, word = _severity(result, rule, score, level)
    located = [(location, places.of(location)) for location in result.objects("locations")]
    locations = tuple(dict.fromkeys(place for _, place in located if place))
    status, ruling = _status(result)
    tags = (*rule.tags, *properties.texts("tags"))
    # Redaction knows a secret by its form or by the name beside it, and such a quote may have neither.
    is_secret = bool(_FINDS_SECRETS.search(" ".join((result.agent or "", *tags))))
    snippets = () if is_secret else (places.snippet(location, place) for location, place in located)
    agents, stated_id = (result.agent or "",), result.text("guid")
    confidence = properties.text("issue_confidence", "confidence", "precision") or rule.precision
    fixes = (message_text(fix.object("description")) for fix in result.objects("fixes"))
    details = {
        "Rule": _about(rule),
        "Tags": ", ".join(tags),
        "Kind": "" if kind == "fail" else kind,
        "Symbol": ", ".join(filter(None, (symbol_of(location) for location, at in located if not at))),
        "Related places": _steps(result.objects("relatedLocations"), places, "-"),
        "Flow": _steps(_first_flow(result), places, "1."),
    }
    return Finding(
        id=ids.next(agents, stated_id, title),
        title=title,
        severity=severity,
        stated_severity=word,
        stated_id=stated_id,
        status=status,
        ruling=ruling,
        agents=agents,
        locations=locations,
        origin=Origin(path=result.file.path),
        category="security" if score or is_secret or any(map(_SECURITY_TAG.search, tags)) else rule.id,
        stated_confidence=confidence,
        description="" if text.rstrip(".") == title else text,
        suggestion="\n\n".join(filter(None, fixes)),
        snippets=tuple(filter(None, snippets)),
        rule=result.text("ruleId") or rule.id,
        fingerprints=tuple(_fingerprints(result, rule, locations)),
        details=(
            *(Detail(label=key, text=text) for key, text in details.items() if text),
            *(() if is_secret else properties.rest()),
        ),
    )


def _default_level(result: Fields, rule: Rule, rules: Rules) -> str:
    return rules.default_level(rule, result.object("provenance").integer("invocationIndex") or 0)


def _message(result: Fields, rule: Rule, rules: Rules) -> str:
    value = result.value("message")
    message = result.nested({"text": value}) if isinstance(value, str) else result.object("message")
    text = message_text(message, rules.message(rule, message.text("id") or ""))
    if not text:
        result.intake.warn("missing-field", "A result has no message.", result.file, result.agent)
    return text


def _title(text: str, rule: Rule) -> str:
    first, *more = text.split("\n")
    # Scanners of packages write a form, "Package: zlib", "Installed Version: 1.2", which names no problem.
    if rule.title and more and ": " in first[:30] and ": " in more[0][:30]:
        return first_sentence(f"{rule.title.rstrip('.')} ({first.partition(': ')[2].strip()})")
    return first_sentence(text) or first_sentence(rule.title or rule.id or "") or "A result with no message"


def _severity(result: Fields, rule: Rule, score: str | None, level: str) -> tuple[Severity, str]:
    """What the result counts as, and the score or word for it."""
    settings = result.intake.settings
    if score and _SCORE.fullmatch(score):
        band = next(severity for floor, severity in _SCORE_FLOORS if float(score) >= floor)
        return severity_of(band, "sarif", settings), score
    is_remapped = level.casefold() in settings.severity.get("sarif", {})
    if not score and not is_remapped and (usual := _usual_severity(result.agent or "", rule, level.lower())):
        return usual, level
    for word in filter(None, (score, level)):
        if (severity := severity_of(word, "sarif", settings)) != "unknown":
            return severity, word
    if level.lower() == "none":
        return "info", level
    message = f"The level {level!r} is none of error, warning, note and none."
    result.intake.warn("unknown-value", message, result.file, result.agent)
    return "unknown", level


def _usual_severity(tool: str, rule: Rule, level: str) -> Severity | None:
    """For the tools whose level says nothing, as every result has the same."""
    if tool.casefold() == "ruff" and level == "error":
        return "medium" if _RUFF_FAULT.match(rule.id or "") else "low"
    return "high" if level == "warning" and _FINDS_SECRETS.search(tool) else None


def _status(result: Fields) -> tuple[FindingStatus, str]:
    if fold_key(result.text("baselineState") or "") == "absent":
        return "fixed", "In the tool's baseline, and absent from this run."
    suppressions = result.objects("suppressions")
    states = {fold_key(item.text("status", "state") or "accepted") for item in suppressions}
    reasons = " ".join(filter(None, (item.text("justification") for item in suppressions)))
    if "accepted" in states and states.isdisjoint({"rejected", "underreview"}):
        return "rejected", f"Suppressed: {reasons}" if reasons else "Suppressed, with no reason given."
    return "open", f"A suppression was asked for, and is not accepted. {reasons}".strip() if states else ""


def _fingerprints(result: Fields, rule: Rule, locations: tuple[Location, ...]) -> Iterator[str]:
    """Hashed, since some tools put an author's address or the matched text in them."""
    marks = [
        (name, value)
        for name, value in result.object("fingerprints").raw.items()
        # Semgrep writes "requires login" in place of each.
        if isinstance(value, str) and value and value != "requires login"
    ]
    if correlation := result.text("correlationGuid"):
        marks.append(("correlation", correlation))
    # Partial fingerprints identify a result only all together, and with its file.
    if parts := [
        f"{k}={as_markdown(v)}" for k, v in sorted(result.object("partialFingerprints").raw.items()) if v
    ]:
        marks.append((locations[0].path if locations else "", "\n".join(parts)))
    for name, value in marks:
        yield digest(result.agent or "", rule.id or "", name, value, length=20)


def _about(rule: Rule) -> str:
    name = f"`{rule.id}`" if rule.id else ""
    if name and _WEB_ADDRESS.fullmatch(rule.address or ""):
        name = f"[{name}]({rule.address})"
    return ": ".join(filter(None, (name, rule.description)))


def _first_flow(result: Fields) -> list[Fields]:
    threads = (thread for flow in result.objects("codeFlows") for thread in flow.objects("threadFlows"))
    return next(([step.object("location") for step in thread.objects("locations")] for thread in threads), [])


def _steps(locations: list[Fields], places: Places, bullet: str) -> str:
    lines = []
    for location in locations[:_MOST_STEPS]:
        place = places.of(location)
        at = f"`{place.path}{f':{place.line}' if place.line else ''}`" if place else ""
        if text := " ".join(f"{at} {message_text(location.object('message'))}".split()):
            lines.append(f"{bullet} {text}")
    if len(locations) > _MOST_STEPS:
        lines.append(f"{bullet} and {len(locations) - _MOST_STEPS} more")
    return "\n".join(lines)


# SARIF's messages, as Markdown.

# A placeholder, or a doubled brace that stands for one: "{0}", "{{".
_PLACEHOLDER = re.compile(r"\{(\d{1,3})\}|\{\{|\}\}")
# A link to one of the result's related locations: "[user input](1)".
_EMBEDDED_LINK = re.compile(r"\[((?:[^\[\]\\]|\\.){1,200})\]\(\d{1,6}\)")
# What Markdown would take for emphasis: "*args", "__init__". Marks inside a word stay, or a secret that
# holds one would slip past redaction.
_EMPHASIS = re.compile(r"(?<![\w\\])[*_]{1,3}(?=\w)")
_MOST_PLACEHOLDERS = 50


def message_text(message: Fields, template: Fields | None = None) -> str:
    """The message, or the template that it names, with its arguments filled in."""
    source = template if template and not message.text("text", "markdown") else message
    if markdown := source.text("markdown"):
        return _filled(markdown, message, source is template)
    return _literal(plain_message(message, template))


def plain_message(message: Fields, template: Fields | None = None) -> str:
    """The same as plain text."""
    source = template if template and not message.text("text") else message
    return _filled(source.text("text") or "", message, source is template)


def _filled(text: str, message: Fields, is_template: bool) -> str:
    arguments = message.value("arguments")
    if isinstance(arguments, list) or is_template:
        values = dict(enumerate(map(as_markdown, arguments if isinstance(arguments, list) else [])))
        text = _PLACEHOLDER.sub(
            lambda found: values.get(int(found[1]), found[0]) if found[1] else found[0][0],
            text,
            _MOST_PLACEHOLDERS,
        )
    return _EMBEDDED_LINK.sub(r"\1", text)


def _literal(text: str) -> str:
    """Plain text as Markdown. Backticks keep their meaning, which is how tools use them."""
    parts = CODE_SPAN.split(text)
    parts[::2] = [_EMPHASIS.sub(lambda marks: "\\" + "\\".join(marks[0]), part) for part in parts[::2]]
    return "".join(parts).replace("\n", "  \n")
