"""The fields of a run that may be published. A field not named here never is."""

from sitegen.analysis.gate import shortfalls
from sitegen.analysis.public.claims import WITHHELD, PublicClaims, fields_of
from sitegen.analysis.public.names import Names
from sitegen.analysis.public.selection import Selection
from sitegen.git import COMMIT
from sitegen.model import Agent, Diagnostic, Drift, Gate, GateDefinition, Plan, Run, StaticTool, VerdictBasis

_DRIFT_WORDS = {True: "drifted", False: "no drift", None: "unknown"}
# Messages quote titles, paths and the artifacts' own text.
_MESSAGE = "The file and cause are withheld. `sitegen check` names them."


class PublicRuns:
    def __init__(self, selection: Selection, names: Names, claims: PublicClaims) -> None:
        self._screen, self._names, self._claims = selection.screen, names, claims

    def run(self, run: Run) -> Run:
        findings, candidates = self._claims.of_run(run)
        named = self._names.keeps(run)
        basis = run.verdict_basis
        public = Run(
            **fields_of(run, "id source root url date verdict round declared_counts changes"),
            **fields_of(run, "partial moving_target inferred archived"),
            **(fields_of(run, "path stated_id parent branch") if named else {"path": run.id}),
            title=self._names.title(run),
            review=self._names.review(run),
            commit=run.commit if COMMIT.fullmatch(run.commit or "") else None,
            verdict_basis=VerdictBasis(
                stated=run.verdict if basis.stated or basis.stated_by else None, computed=basis.computed
            ),
            agents=tuple(map(self._agent, run.agents)),
            findings=findings,
            candidates=candidates,
            static_tools=tuple(map(self._tool, run.static_tools)),
            drift=run.drift and _drift(run.drift),
            plan=Plan(ci_gate_definition=_limits(run.plan.ci_gate_definition)),
            diagnostics=tuple(map(self.diagnostic, run.diagnostics)),
        )
        renamed = dict(zip(shortfalls(run), shortfalls(public), strict=True))
        return public.model_copy(update={"gate": public_gate(run.gate, renamed)})

    def diagnostic(self, diagnostic: Diagnostic) -> Diagnostic:
        return Diagnostic(
            **fields_of(diagnostic, "level recorded root gap"),
            code=self._screen.text(diagnostic.code) or "withheld",
            message=_MESSAGE,
            agent=diagnostic.agent and self._names.agent(diagnostic.agent),
        )

    def _agent(self, agent: Agent) -> Agent:
        return Agent(
            **fields_of(agent, "state role duration_seconds attempts"),
            name=self._names.agent(agent.name),
            model=self._screen.text(agent.model) or None,
        )

    def _tool(self, tool: StaticTool) -> StaticTool:
        return StaticTool(
            **fields_of(tool, "status required blocks blocking_count warning_count"),
            name=self._screen.text(tool.name) or WITHHELD,
        )


def public_gate(gate: Gate | None, renamed: dict[str, str]) -> Gate | None:
    """The same result. Its reasons hold only counts and agents' names, so those are all that can change."""
    return gate and Gate(
        **fields_of(gate, "passed blocking limits_from"),
        reasons=tuple(renamed.get(reason, reason) for reason in gate.reasons),
        limits=_limits(gate.limits) or GateDefinition(),
    )


def _limits(limits: GateDefinition | None) -> GateDefinition | None:
    return limits and GateDefinition(**fields_of(limits, "block_on_critical block_on_high max_medium_issues"))


def _drift(drift: Drift) -> Drift:
    return Drift(**fields_of(drift, "drifted override_used"), stated_status=_DRIFT_WORDS[drift.drifted])
