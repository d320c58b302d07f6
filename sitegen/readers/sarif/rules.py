"""A tool's rules, and the ways in which a result names one."""

from dataclasses import dataclass, field
from typing import Literal

from sitegen.readers.fields import Fields

Kind = Literal["rule", "notification"]

_LONGEST_DESCRIPTION = 600  # Some tools put a rule's whole manual here, which its link serves better.


@dataclass(frozen=True, eq=False)
class Rule:
    id: str | None = None
    title: str | None = None
    description: str | None = None
    address: str | None = None
    level: str | None = None
    security_severity: str | None = None
    precision: str | None = None
    tags: tuple[str, ...] = ()
    messages: dict[str, Fields] = field(default_factory=dict)


class _Component:
    """The driver or one of its extensions."""

    def __init__(self, component: Fields, kind: Kind) -> None:
        self.names = {component.text("name"), component.text("guid")} - {None}
        self.messages = _messages(component.object("globalMessageStrings"))
        listed = component.value(f"{kind}s")
        # A broken entry keeps its place, since results count on the positions.
        entries = [component.nested(entry) for entry in listed] if isinstance(listed, list) else []
        self.rules = [_rule(entry) for entry in entries]
        self.by_name = {
            name: rule
            for entry, rule in zip(entries, self.rules, strict=True)
            for name in (entry.text("guid"), rule.id)
            if name
        }


class Rules:
    """All that a run says of its rules, or of its notifications, which it describes in the same way."""

    def __init__(self, tool: Fields, invocations: list[Fields], kind: Kind = "rule") -> None:
        self._driver = _Component(tool.object("driver"), kind)
        self._extensions = [_Component(extension, kind) for extension in tool.objects("extensions")]
        self._overrides = [
            {
                self.named(override.object("descriptor")).id: override.object("configuration").text("level")
                for override in invocation.objects(f"{kind}ConfigurationOverrides")
            }
            for invocation in invocations
        ]

    def of(self, result: Fields) -> Rule:
        return self.named(result.object("rule"), result.text("ruleId"), result.integer("ruleIndex"))

    def default_level(self, rule: Rule, index: int) -> str:
        """The level of a result or notification that states none, in the invocation with this index."""
        override = self._overrides[index].get(rule.id) if 0 <= index < len(self._overrides) else None
        return override or rule.level or "warning"

    def message(self, rule: Rule, message_id: str) -> Fields | None:
        tables = (rule.messages, *(component.messages for component in (self._driver, *self._extensions)))
        return next((table[message_id] for table in tables if message_id in table), None)

    def named(self, reference: Fields, rule_id: str | None = None, index: int | None = None) -> Rule:
        rule_id = rule_id or reference.text("id")
        index = reference.integer("index") if index is None or index < 0 else index
        home = self._component(reference.object("toolComponent"))
        if index is not None and 0 <= index < len(home.rules):
            rule = home.rules[index]
            # Tools that merge logs leave stale indexes behind, so an id that disagrees wins.
            if not rule_id or f"{rule_id}/".startswith(f"{rule.id}/"):
                return rule
        # An id may be narrower than its rule's: "CA5350/md5".
        for name in filter(None, (rule_id, (rule_id or "").rpartition("/")[0], reference.text("guid"))):
            for component in (home, self._driver, *self._extensions):
                if name in component.by_name:
                    return component.by_name[name]
        return Rule(rule_id)

    def _component(self, reference: Fields) -> _Component:
        if not reference:
            return self._driver
        index = reference.integer("index")
        if index is not None and 0 <= index < len(self._extensions):
            return self._extensions[index]
        names = {reference.text("name"), reference.text("guid")}
        return next((extension for extension in self._extensions if extension.names & names), self._driver)


def _rule(rule: Fields) -> Rule:
    properties = rule.object("properties")
    title, full = rule.object("shortDescription").text("text"), rule.object("fullDescription").text("text")
    return Rule(
        id=rule.text("id"),
        title=title,
        description=full if full and len(full) <= _LONGEST_DESCRIPTION else title,
        address=rule.text("helpUri"),
        level=rule.object("defaultConfiguration").text("level"),
        security_severity=properties.text("security-severity"),
        precision=properties.text("precision"),
        tags=properties.texts("tags"),
        messages=_messages(rule.object("messageStrings")),
    )


def _messages(table: Fields) -> dict[str, Fields]:
    return {name: table.nested(message) for name, message in table.raw.items()}
