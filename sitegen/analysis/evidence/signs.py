"""Evidence that is not firm: what each kind weighs, and when there is enough of it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sitegen.model import Evidence

ENOUGH = 10


class Kind(NamedTuple):
    source: Literal["review", "document", "commit", "code"]
    weight: int  # Below zero, it speaks against a fix.
    note: str


# Chosen on labels/truth. `python -m training.signs` prints a fit beside them.
KINDS = {
    "thread resolved": Kind("review", 30, "Its thread was resolved, which may mean fixed or dismissed."),
    "thread outdated": Kind("review", 5, "The lines of its thread have changed since."),
    "review answered": Kind("review", 5, "Many of its review's other findings were fixed, or seem so."),
    "said fixed": Kind("document", 12, "This seems to say that it is fixed."),
    "all fixed": Kind("document", 12, "Its review says that all of its findings were fixed."),
    "in a fix log": Kind("document", 7, "This seems to report work on it."),
    "said open": Kind("document", -5, "This seems to say that it is still open."),
    "id in commit": Kind("commit", 12, "The commit names the reviewer's id for it."),
    "like commit": Kind("commit", 12, "The commit changes its file, and its message is like the finding."),
    "near commit": Kind("commit", 6, "The commit changes its file, and shares words with the finding."),
    "like other commit": Kind(
        "commit", 5, "The commit mends something, and its message is like the finding."
    ),
    "put off": Kind("commit", -5, "The commit names it as something left undone."),
    "deleted": Kind("code", 15, "Its file was deleted, and the code is found in no other."),
    "quote gone": Kind("code", 15, "The code that it quotes was in this file, and has changed."),
    "quote missing": Kind("code", 12, "The code that it quotes is not in this file."),
    "lines changed": Kind("code", 10, "The lines that it cites have changed."),
    "lines touched": Kind("code", 7, "A few of the lines that it cites have changed."),
    "other file changed": Kind("code", 4, "Code that it cites in another file has changed."),
    "fix appeared": Kind("code", 5, "Names that the finding asks for are in the file now."),
    "name gone": Kind("code", 2, "Names that it cites have left the file."),
    "id in code": Kind("code", 4, "The code names the reviewer's id for it."),
    "quote present": Kind("code", -2, "The code that it quotes is still there."),
    "quote moved": Kind("code", -2, "The code that it quotes has moved to this file."),
    "untouched": Kind("code", -2, "Its file has not changed since the review."),
    "lines kept": Kind("code", -8, "The lines that it cites, and those around them, are as they were."),
}


class Sign(NamedTuple):
    kind: str
    ref: str
    quote: str = ""
    date: str | None = None
    url: str | None = None
    strength: float = 0  # Chooses among several of one kind.

    def evidence(self) -> Evidence:
        source, weight, note = KINDS[self.kind]
        return Evidence(
            source=source,
            says="open" if weight < 0 else "fixed",
            firm=False,
            date=self.date,
            ref=self.ref,
            quote=self.quote,
            note=note,
            url=self.url,
        )


def strongest(signs: Iterable[Sign]) -> list[Sign]:
    """One of each kind. A weaker likeness adds nothing to a stronger."""
    best = {
        sign.kind: sign for sign in sorted(signs, key=lambda sign: (sign.strength, sign.date or "", sign.ref))
    }
    for stronger, *weaker in (
        ("like commit", "near commit", "like other commit"),
        ("said fixed", "all fixed", "in a fix log"),
    ):
        for kind in weaker if stronger in best else ():
            best.pop(kind, None)
    return [best[kind] for kind in KINDS if kind in best]


def weight_of(signs: Iterable[Sign]) -> int:
    return sum(KINDS[sign.kind].weight for sign in strongest(signs))
