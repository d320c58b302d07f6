"""Public names for runs, reviews and agents. Branches and files are often named for their problem."""

from collections import Counter

from sitegen.analysis.public.selection import Selection
from sitegen.analysis.security import labels_name_security
from sitegen.model import History, Run


class Names:
    def __init__(self, history: History, selection: Selection) -> None:
        self._screen = selection.screen
        touched = {e.run for issue in history.issues if issue.id in selection.issues for e in issue.events}
        telling = {run.review for run in history.runs if run.id in touched or self._may_tell(run, selection)}
        reviews = dict.fromkeys(run.review for run in history.runs if run.review in telling)
        self._reviews = {review: f"Unnamed review {number}" for number, review in enumerate(reviews, 1)}
        self._titles: dict[str, str] = {}
        seen: Counter[str] = Counter()
        for run in history.runs:
            if run.review in telling:
                seen[run.review] += 1
                self._titles[run.id] = f"{self._reviews[run.review]}, run {seen[run.review]}"

        # An agent that has reported nothing else would be named for withheld findings alone.
        reporters: dict[bool, set[str]] = {True: set(), False: set()}
        for finding in (finding for run in history.runs for finding in run.findings):
            reporters[selection.withholds(finding)].update(finding.agents)
        self._unnamed = reporters[True] - reporters[False]
        self._agents: dict[str, str] = {}
        self._numbered = 0

    def keeps(self, run: Run) -> bool:
        """Whether the run's own title, branch and file names may be shown."""
        return run.id not in self._titles

    def title(self, run: Run) -> str:
        return self._titles.get(run.id, run.title)

    def review(self, run: Run) -> str:
        return self._reviews.get(run.review, run.review)

    def agent(self, name: str) -> str:
        if name not in self._agents:
            hidden = name in self._unnamed or not self._screen.passes(name)
            self._numbered += hidden
            self._agents[name] = f"Unnamed agent {self._numbered}" if hidden else name
        return self._agents[name]

    def agents(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(self.agent, names))

    def _may_tell(self, run: Run, selection: Selection) -> bool:
        names = " ".join(
            filter(None, (run.title, run.review, run.path, run.branch, run.stated_id, run.parent))
        )
        return (
            run.has_gaps  # What we could not read may be as grave as anything.
            or any(map(selection.withholds, run.findings))
            or any(resolution.outcome == "open" for resolution in run.resolutions)
            or labels_name_security(names)
            or not self._screen.passes(names)
        )
