"""Words for severities, statuses and verdicts."""

from typing import Literal

from sitegen.model.scales import FindingStatus, Severity, Verdict

SEVERITIES: dict[Severity, str] = {
    "critical": """critical, crit, p0, blocker, blocking, blk, showstopper, fatal, sev0, merge blocker,
        严重, 致命, 阻塞, 阻断, 紧急, 嚴重, 致命的, 重大, クリティカル, ブロッカー, 緊急,
        критический, критичный, критично, блокер, блокирующий,
        crítico, crítica, bloqueante, bloqueador,
        치명, 치명적, 심각""",
    "high": """high, p1, major, maj, important, serious, severe, significant, must fix, must be fixed,
        required change,
        高, 高危, 重要, 主要, 必须修复, 必须修改, 必須, 要修正,
        высокий, важный, серьёзный, существенный,
        alto, alta, importante, grave, mayor,
        높음, 필수""",
    "medium": """medium, med, p2, moderate, warning, warn, should fix, should be fixed,
        中, 中等, 中危, 一般, 警告, 建议修复, 应该修复, 中程度, 推奨,
        средний, умеренный, предупреждение, medio, media, moderado, moderada, advertencia,
        중간, 보통""",
    "low": """low, p3, p4, minor, nit, nitpick, suggestion, trivial, cosmetic, nice to have, optional,
        non blocking, nonblocking, non blocker, non critical, advisory,
        低, 低危, 轻微, 次要, 建议, 可选, 非阻塞, 非阻断, 輕微, 建議, 軽微, 提案, 任意,
        низкий, незначительный, мелкий, минорный, неблокирующий, желательный, нит, ниты, мелочи,
        bajo, baja, menor, menores, leve, sugerencia, opcional, no bloqueante,
        낮음, 경미""",
    "info": """info, informational, fyi, 信息, 提示, 情報, инфо, информационный, informativo, informativa""",
}
# These are severities only where a field or column says that it holds one.
RATINGS: dict[Severity, str] = {
    "critical": "c, block",
    "high": "h, error, must, required",
    "medium": "m, should, normal, mid",
    "low": "l, note, could, consider, style, polish, min",
    "info": "observation, question, information, 参考",
}
# These are severities only as a whole heading or in square brackets: "## Must", "[should]".
MODALS: dict[Severity, str] = {
    "high": "must, required fixes, fixes required",
    "medium": "should",
    "low": "could, imo",
}
# Beside the first of these, the second is the next grade down.
ABOVE_CRITICAL, THEN_HIGH = ("致命", "致命的"), ("重大", "严重", "嚴重")
# These also lead ordinary remarks: "Important: run this first".
EVERYDAY = """important, warning, suggestion, optional, info, fyi, significant, advisory, blocking, media,
    建议, 建議, 提示, 重要, 警告, 信息, 主要, 一般, 可选, 提案, 推奨, 必須, 任意, 情報,
    важно, importante, sugerencia"""
# After a title, these say whether a step is needed: "Set up Docker (optional)".
REQUIREMENTS = "optional, 可选, 必須, 任意, 推奨"
# What the letter of an id such as H-2 or SEC-C01 stands for, where a review's ids form a scale.
ID_LETTERS: dict[str, Severity] = {"C": "critical", "H": "high", "M": "medium", "L": "low", "I": "info"}

# "passed" marks a check that found nothing, which is no finding at all.
Status = FindingStatus | Literal["passed"]
STATUSES: dict[Status, str] = {
    "fixed": """fixed, resolved, closed, addressed, done, remediated, corrected, applied, implemented,
        patched, incorporated, completed, verified fixed, verified closed, confirmed fixed,
        confirmed resolved, accepted and fixed, now fixed, now resolved, already fixed,
        already addressed, already resolved, fully resolved,
        fully addressed, 已修复, 已解决, 已修, 已关闭, 已处理, 已完成, 已修正, 已修復, 修正済, 対応済,
        解決済, 解消, 反映済, 直した, 解決, 完了, исправлено, устранено, закрыт, решено,
        corregido, corregida, resuelto, resuelta, solucionado, arreglado, cerrado,
        수정됨, 해결됨, 수정 완료, 해결 완료, 반영 완료""",
    "open": """open, still open, remains open, unresolved, unfixed, not fixed, not resolved,
        not addressed, not closed, not done, not applied, not implemented, not yet, not fully, partial,
        partially, partly, partially fixed, partially resolved, partially addressed, pending, deferred,
        todo, accepted, acknowledged, won t fix, wontfix, by design, in progress, reopened, regressed,
        still present, persists, outstanding, to be fixed, to be addressed, be fixed, be addressed,
        be resolved, tracked, carried, remaining, no change, not changed, no action, unchanged,
        未修复, 待修复, 未解决, 待处理, 部分修复, 部分解决, 暂缓, 遗留, 未対応, 未修正, 未解決, 未解消,
        未完了, 保留, 見送り, 一部, открыт, не исправлено, не устранено, не закрыт, частично, отложено,
        abierto, abierta, pendiente, no corregido, no resuelto, sin resolver, parcial, aceptado,
        미해결, 미수정, 보류""",
    "rejected": """rejected, false positive, withdrawn, refuted, dismissed, retracted, not a bug,
        not an issue, 误报, 已驳回, 不成立, 已撤回, 誤検知, 却下, 取り下げ,
        отклонено, отозвано, ложное срабатывание,
        rechazado, descartado, falso positivo""",
    "contested": "disputed, contested, 有争议, оспорено, disputado",
    "passed": """pass, passed, ok, good, correct, holds, clean, sound, positive, praise, strength, met,
        compliant, verified compliant, verified safe, verified ok,
        通过, 良好, 正确, 合格, выполнен, корректно, correcto""",
}
# What joins a status to its finding and to its occasion: "F1 has been fixed in 3f2a1c".
BEFORE_A_STATUS = "is, was, are, were, has, have, been, now, all, both, 均"
AFTER_A_STATUS = "in, by, on, during, before, в, en"
# A "Resolution" that starts like this is advice, not a report of what was done.
ADVICE = """add, use, remove, replace, change, move, make, consider, update, implement, rename, extract,
    either, validate, ensure, check, wrap, set, delete, document, create, fix, define, require, should,
    must, will, need, needs, recommend, keep, leave, none, tbd, n a,
    建议, 应, 需, добавить, нужно, añadir, usar"""

VERDICTS: dict[Verdict, str] = {
    "approve": """approve, approved, approval, lgtm, go, pass, passed, clear, green, accept, accepted,
        ship, ship it, ready, ready to merge, mergeable, safe to merge, good to merge, ok to merge, clean,
        patch is correct, 通过, 批准, 可以合并, 可合并, 承認, 合格, マージ可,
        зелёный, одобрено, одобряю, принято, слить, можно сливать, можно мержить,
        aprobado, aprobada, aprobar,
        승인, 통과""",
    "comment": """comment, commented, conditional, conditionally, approve with changes,
        approved with changes, approve with conditions, approved with conditions, pass with conditions,
        go with conditions, with conditions,
        with fixes, ship with fixes, pass with fixes, approve with fixes,
        approved with fixes, ready with fixes, approve after, ready after, needs discussion, yellow,
        partially passed, partial pass, partially approved, amber, 部分通过,
        有条件通过, 条件通过, 修改后通过, 条件付き,
        жёлтый, условно, aprobado con condiciones, condicional,
        조건부""",
    "request_changes": """request changes, requesting changes, changes requested, changes required,
        changes needed, needs changes, needs work, needs revision, needs fixes, needs rework,
        requires changes, needs remediation, revise, revision required, rework, fix first, fix required,
        no go, nogo, reject, rejected, fail, failed, red, not approved, not ready, not accepted,
        not mergeable, not yet, not safe, not clean, do not merge, do not ship, don t merge, don t ship,
        do not approve, cannot approve, patch is incorrect,
        不通过, 未通过, 需要修改, 需修改, 拒绝, 不可合并, 不建议合并, 要修正, 差し戻し, 不合格, 不承認,
        承認不可, マージ不可, 却下,
        красный, требуются исправления, требуются правки, требует доработки,
        требует изменений, отклонено, на доработку, не принято, не одобрено,
        rechazado, cambios solicitados, requiere cambios, requiere correcciones, no aprobado,
        수정 필요, 변경 요청, 반려, 승인 불가, 승인 보류""",
    "blocked": "blocked, block, 阻塞, 阻断, ブロック, заблокировано, bloqueado, bloquear",
    "incomplete": "incomplete, inconclusive, aborted, 未完成, не завершено, incompleto",
}
