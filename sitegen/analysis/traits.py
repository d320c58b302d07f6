"""What analysis needs of each finding's text. It is worked out beside the reading, and cached with it."""

import sys

from sitegen.analysis.matching.problem import FindingTerms, terms_in
from sitegen.analysis.security import is_about_security, labels_name_security
from sitegen.model import Finding


def pack_traits(finding: Finding) -> str:
    title, text = terms_in(finding)
    return f"{is_about_security(finding):d}\t{' '.join(title)}\t{' '.join(text)}"


class Traits:
    """Answers from what was packed, by finding id, and works out whatever was not."""

    def __init__(self, packed: dict[str, str] | None = None) -> None:
        self._packed = packed or {}
        self._security = {key: traits[0] == "1" for key, traits in self._packed.items()}

    def terms(self, finding: Finding) -> FindingTerms:
        """Each is asked for once, so its packed form can go."""
        if (packed := self._packed.pop(finding.id, None)) is None:
            return terms_in(finding)
        _, title, text = packed.split("\t")
        return tuple(map(sys.intern, title.split())), tuple(map(sys.intern, text.split()))

    def is_about_security(self, finding: Finding) -> bool:
        known = self._security.get(finding.id)
        return is_about_security(finding) if known is None else known

    def names_security(self, finding: Finding) -> bool:
        """By title and category alone, and not by a word in passing in a long description."""
        return self.is_about_security(finding) and labels_name_security(finding.title, finding.category or "")
