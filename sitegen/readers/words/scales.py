"""Words for severities, statuses and verdicts."""

from typing import Literal

from sitegen.model.scales import FindingStatus, Severity, Verdict

SEVERITIES: dict[Severity, str] = {
    "critical": """critical, crit, p0, blocker, blocking, blk, showstopper, fatal, sev0, merge blocker,
        priority 0, 严重, 致命, 阻塞, 阻断, 紧急, 嚴重, 致命的, 重大, クリティカル, ブロッカー, 緊急,
        критический, критичный, критично, блокер, блокирующий,
        crítico, crítica, bloqueante, bloqueador, bloqueio, kritisch,
        bloquant, problème critique, problèmes critiques,
        치명, 치명적, 심각""",
    "high": """high, p1, major, maj, important, serious, severe, significant, must fix, must be fixed,
        required change, highest, priority 1,
        高, 高危, 重要, 主要, 必须修复, 必须修改, 必须修正, 必修, 必須, 要修正,
        высокий, важный, серьёзный, существенный,
        alto, alta, importante, grave, mayor, majeur, majeure, élevé, élevée,
        높음, 필수, 중요, 상""",
    "medium": """medium, med, p2, moderate, warning, warn, should fix, should be fixed, priority 2,
        中, 中等, 中度, 中危, 一般, 警告, 建议修复, 应该修复, 中程度, 推奨,
        средний, умеренный, предупреждение, medio, media, moderado, moderada, advertencia,
        moyen, moyenne, modéré,
        중간, 보통, 중""",
    "low": """low, p3, p4, minor, nit, nitpick, suggestion, trivial, cosmetic, nice to have, optional,
        non blocking, nonblocking, non blocker, non critical, advisory, lower priority, lower severity,
        priority 3, priority 4, lowest,
        小问题, 建议改进, baixo, baixa,
        低, 低危, 轻微, 轻度, 次要, 建议, 可选, 非阻塞, 非阻断, 輕微, 建議, 軽微, 提案, 任意,
        низкий, незначительный, мелкий, минорный, неблокирующий, желательный, нит, ниты, мелочи,
        bajo, baja, menor, menores, leve, sugerencia, opcional, no bloqueante, mineur, mineure,
        낮음, 경미, 사소, 제안, 하, 저""",
    "info": """info, informational, fyi, 信息, 提示, 情報, инфо, информационный, informativo, informativa""",
}
# These name the scale, though each opens like a severity on it.
SCALE_NAMES = "严重度, 严重性, 严重程度, 严重级别, 嚴重度, 嚴重性, 重要度, 重要性, 重大度"
# These are severities only where a field or column says that it holds one.
RATINGS: dict[Severity, str] = {
    "critical": "c, block, critique",
    "high": "h, error, must, required, hoch, haut, haute",
    "medium": "m, should, normal, mid, mittel",
    "low": "l, enhancement, could, consider, style, polish, min, niedrig, gering, faible, basse",
    "info": "note, observation, question, information, 参考",
}
# These are severities only as a whole heading or in square brackets: "## Must", "[should]".
MODALS: dict[Severity, str] = {
    "high": "must, must address, required fixes, fixes required",
    "medium": "should, should address",
    "low": "could, imo, consider",
}
# Beside a word of the first list, a word of the second is the next grade down.
GRADES_BELOW: tuple[tuple[list[str], list[str], Severity], ...] = (
    (["致命", "致命的"], ["重大", "严重", "嚴重"], "high"),
    (["major"], ["important"], "medium"),
    (["low"], ["suggestion"], "info"),
)
# These measure effort, confidence and much else too.
DEGREES = """high, medium, med, moderate, low, trivial, significant, optional, 高, 中, 低, 中等,
    alto, alta, medio, media, bajo, baja, высокий, средний, низкий, 높음, 중간, 보통, 낮음,
    상, 중, 하, 저"""
# These also lead ordinary remarks: "Important: run this first".
EVERYDAY = """important, warning, suggestion, optional, info, fyi, significant, advisory, blocking, media,
    建议, 建議, 提示, 重要, 警告, 信息, 主要, 一般, 可选, 提案, 推奨, 必須, 任意, 情報,
    важно, importante, sugerencia, 중요, 제안"""
# After a title, these say whether a step is needed: "Set up Docker (optional)".
REQUIREMENTS = "optional, 可选, 必須, 任意, 推奨"
# What a coloured mark means where the file never says.
COLOURS: dict[str, Severity] = {
    "🔴": "critical", "🟥": "critical", "🟠": "high", "🟧": "high", "🟡": "medium", "🟨": "medium",
    "🔵": "low",
}  # fmt: skip
# What the letter of an id such as H-2 or SEC-C01 stands for, where a review's ids form a scale.
ID_LETTERS: dict[str, Severity] = {"C": "critical", "H": "high", "M": "medium", "L": "low", "I": "info"}

# "passed" marks a check that found nothing, which is no finding at all.
Status = FindingStatus | Literal["passed"]
STATUSES: dict[Status, str] = {
    "fixed": """fixed, resolved, closed, addressed, done, remediated, corrected, applied, implemented,
        patched, landed, incorporated, completed, verified fixed, verified closed, confirmed fixed,
        confirmed resolved, accepted and fixed, now fixed, now resolved, already fixed,
        already addressed, already resolved, fully resolved,
        fully addressed, also fixed, all fixed, all resolved, auto fixed, 已改, 已补, 已全部修复,
        已全部解决, 已全部实现, 已闭环, 已落实, 已采纳并修复,
        已修复, 已解决, 已修, 已关闭, 已处理, 已完成, 已修正, 已修復, 修正済, 対応済,
        解決済, 解消, 採用し解消, 反映済, 直した, 解決, 完了, исправлено, устранено, закрыт, решено,
        corregido, corregida, corrigido, corrigida, resolvido,
        resuelto, resuelta, solucionado, arreglado, cerrado,
        모두 반영, 전부 반영, 모두 처리, 모두 수정, 전부 수정,
        수정됨, 수정함, 해결됨, 반영함, 반영됨, 수정 완료, 해결 완료, 반영 완료""",
    "open": """open, still open, remains open, unresolved, unfixed, not fixed, not resolved,
        not addressed, not closed, not done, not applied, not implemented, not yet, not fully, partial,
        partially, partly, partially fixed, partially resolved, partially addressed, partially remediated,
        pending, deferred,
        todo, accepted, acknowledged, won t fix, wontfix, by design, in progress, reopened, regressed,
        still present, persists, outstanding, to be fixed, to be addressed, be fixed, be addressed,
        be resolved, tracked, carried, remaining, no change, not changed, no action, unchanged,
        未修复, 待修复, 未解决, 待处理, 部分修复, 部分解决, 暂缓, 遗留, 未対応, 未修正, 未解決, 未解消,
        未完了, 保留, 見送り, 不採用, 一部,
        открыт, не исправлено, не устранено, не закрыт, частично, отложено,
        abierto, abierta, pendiente, no corregido, no resuelto, sin resolver, parcial, aceptado,
        미해결, 미수정, 보류""",
    "rejected": """rejected, false positive, withdrawn, refuted, dismissed, retracted, not a bug,
        not an issue, 误报, 已驳回, 不成立, 已撤回, 誤検知, 却下, 取り下げ,
        отклонено, отозвано, ложное срабатывание,
        rechazado, descartado, falso positivo""",
    "contested": "disputed, contested, 有争议, оспорено, disputado",
    "passed": """pass, passed, ok, good, correct, holds, clean, sound, positive, praise, strength, met,
        compliant, verified compliant, verified safe, verified ok,
        no issue, no issue found, no problem, no concern, 无问题, 問題なし, 문제 없음,
        通过, 良好, 正确, 合格, выполнен, корректно, correcto""",
}
# These are statuses only where a field or column says that it holds one.
STATUS_VALUES: dict[Status, str] = {
    "fixed": "inlined, 수정",
    "rejected": "invalid",
    "unverified": "unverified, unconfirmed",
    "open": """planned, reverted, rolled back, new, confirmed, mitigated, skipped, postponed, defer,
        intentional, documented, 计划, 已回滚, 수정 필요, 수정 안, 수정 예정, 부분 수정""",
}
# Under "Fixed?".
ANSWERS: dict[Literal["fixed", "open"], str] = {
    "fixed": "yes, 是, はい, да, sí, 예",
    "open": "no, 否, いいえ, нет, 아니오",
}
# Alone in a text, these as often describe the code as report a fix.
ORDINARY_STATUSES = "closed, completed, implemented, 已关闭, 已完成, 完了"
# After a word for "fixed", these say that the fix is not whole, did not last, or is yet to come.
QUALIFIERS = """partial, partially, partly, in part, mostly, half, incomplete, incompletely, reverted,
    rolled back, reopened, regressed, planned, won t fix, wont fix, wontfix, deferred, deferral, not yet,
    not fixed, not fully, still open, still vulnerable, still present, still missing, remains open,
    incorrectly,
    部分, 回滚, 待验证, 一部, 部分的, 予定, частично, откат, parcial, parcialmente, revertido, 부분, 예정"""
# So do these, but only in the same clause: "Fixed for GET only", but not "Fixed. It only runs once".
NEAR_QUALIFIERS = """only, except, but, still, pending, unverified, not, will, next release, 仅, 但, のみ,
    только, кроме, solo, excepto, pero"""
# Before a severity, these say that it does not apply: "none blocking".
DENIALS = "no, not, non, none, nothing, zero, 0, 非, 不, 无, не, нет, sin"
# How a review speaks of all of its findings at once.
ALL = "all, 全部, 所有, 均, すべて, 全て, 全件, 모두, 전부, все, todos, todas"
NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
# What joins a status to its finding and to its occasion: "F1 has been fixed in 3f2a1c".
BEFORE_A_STATUS = "is, was, are, were, has, have, been, now, all, both, 均"
AFTER_A_STATUS = "in, by, on, during, before, this round, this phase, this pass, this session, в, en"
# A "Resolution" that starts like this is advice, not a report of what was done.
ADVICE = """add, use, remove, replace, change, move, make, consider, update, implement, rename, extract,
    either, validate, ensure, check, wrap, set, delete, document, create, fix, define, require, should,
    must, will, need, needs, recommend, keep, leave, none, tbd, n a,
    建议, 应, 需, добавить, нужно, añadir, usar"""

VERDICTS: dict[Verdict, str] = {
    "approve": """approve, approved, approval, lgtm, go, pass, passes, passed, clear, green, accept, accepted,
        ship, ship it, ready, ready to merge, mergeable, safe to merge, good to merge, ok to merge, clean,
        passes review, passed review, production ready, approved for production, ready for production,
        ready to proceed, ready for implementation,
        ready to ship, ready for merge, merge ready, safe to ship, good to go, green light,
        no changes required, no changes needed, no blockers, no blocking issues, no blocking findings,
        patch is correct, 通过, 批准, 可以合并, 可合并, 承認, 合格, マージ可,
        зелёный, одобрено, одобряю, принято, слить, можно сливать, можно мержить,
        aprobado, aprobada, aprobar, aprovado,
        승인, 통과, 승인 가능""",
    "comment": """comment, commented, conditional, conditionally, approve with changes,
        approved with changes, approve with conditions, approved with conditions, pass with conditions,
        go with conditions, with conditions,
        with follow ups, accepted with follow ups, approved with follow ups, pass with follow ups,
        with fixes, ship with fixes, pass with fixes, approve with fixes,
        approved with fixes, ready with fixes, ready with minor fixes, approve after, ready after,
        needs discussion, yellow, acceptable with, sound with, proceed with modifications,
        proceed with changes, fix then ship,
        partially passed, partial pass, partially approved, amber, 部分通过,
        有条件, 有条件通过, 条件通过, 修改后通过, 条件付き,
        жёлтый, условно, aprobado con condiciones, condicional,
        조건부""",
    "request_changes": """request changes, request revision, requesting changes, changes requested,
        changes required, changes needed, needs changes, needs work, needs revision, needs fixes,
        needs rework, requires changes, needs remediation, needs attention, revise, revision required, rework,
        fix first, fix required, fix before merge, fix before merging, ready for remediation,
        needs critical fixes, request improvements, non compliant, do not deploy,
        no go, nogo, reject, rejected, fail, failed, red, not approved, not ready, not accepted,
        not mergeable, not yet, not safe, not clean, do not merge, do not ship, don t merge, don t ship,
        not production ready, not ready for production, should not ship, should not merge,
        do not approve, cannot approve, not passed, did not pass, needs improvement, patch is incorrect,
        不通过, 未通过, 需要修改, 需修改, 拒绝, 不可合并, 不建议合并, 要修正, 差し戻し, 不合格, 不承認,
        承認不可, マージ不可, 却下,
        красный, требуются исправления, требуются правки, требует доработки,
        требует изменений, отклонено, на доработку, не принято, не одобрено, не готово,
        rechazado, cambios solicitados, requiere cambios, requiere correcciones, no aprobado,
        수정 필요, 재작업, 변경 요청, 반려, 승인 불가, 승인 보류""",
    "blocked": "blocked, block, 阻塞, 阻断, ブロック, заблокировано, bloqueado, bloquear",
    "incomplete": "incomplete, inconclusive, aborted, 未完成, не завершено, incompleto",
}
# These judge a whole wherever they stand, so they are a verdict in a summary's prose too.
JUDGEMENTS: dict[Verdict, str] = {
    "approve": """approved, lgtm, ready to merge, ready for merge, ready to ship, ready to commit,
        ready for production, ready for release, ready for deployment, ready for launch, safe to merge,
        safe to ship, good to merge, review passed, passes review,
        验收通过, 审查通过, 评审通过, 审核通过, 可以合并, マージ可能""",
    "comment": """conditional pass, conditional approval, conditionally approved, approve with, 有条件通过,
        条件通过, 条件付き承認, 조건부 승인""",
    "request_changes": """not approved, not ready to merge, not ready for merge, not ready to ship,
        not ready for production, not ready for release, not production ready, not safe to merge,
        do not merge, cannot approve, no go, request changes, changes requested,
        验收不通过, 审查不通过, 评审不通过, 复审不通过, 复审未通过, 审查未通过""",
}
# As a reviewer's own status, these say that it did not finish.
UNFINISHED = """error, errored, failed, failure, crashed, timeout, timed out, cancelled, canceled,
    interrupted, running, in progress, pending, partial, skipped"""
# After an approval and "with", these make it conditional: "Approved with follow-ups".
CONDITIONS = """condition, warning, follow up, follow ups, followup, fix, fixes, change, revision, correction,
    comment, improvement, reservation, caveat, concern, modification, amendment, required, finding,
    nit, note, suggestion, risk, limitation, recommendation, issue, minor, corrected, fixed, addressed,
    resolved, action item, addressing, fixing, to resolve, to address,
    ressalva, observações, observacoes, observaciones, ajuste, condições, condicoes, 修订,
    条件, 修正, 修改, 整改, condición, condiciones, reserva"""

# These turn a finding down without saying that it is wrong, so it may be as true as before.
TURNED_DOWN = "rejected, dismissed, 已驳回, 却下, отклонено, rechazado, descartado"
# Beside a finding's id, these say that it is still to be done, or will not be.
NOT_DONE = """defer, deferred, deferring, deferral, postpone, postponed, out of scope, not close, not fix,
    not address, not resolve, t close, t fix, t address, t resolve, known issue, known limitation,
    as follow up, for follow up, to follow up, for later, to backlog,
    待办, 待修, 未修, 未处理, 暂不, 不修, 延后"""
# So do these, but only in a short clause or a heading. Elsewhere they describe what the code does.
MAYBE_NOT_DONE = (
    "follow up, follow ups, backlog, later, future, todo, left, leave, leaves, skip, skipped, 后续"
)
# Under a heading with these, "F1 is fixed" says what must come true.
GOALS = """success criteria, acceptance criteria, exit criteria, completion criteria, definition of done,
    ready when, done when, complete when, 验收标准, 完成标准, 完了条件, 受け入れ基準,
    критерии приёмки, criterios de aceptación, criterios de éxito, critérios de aceitação,
    critérios de sucesso, 완료 조건, 완료 기준"""
# A heading of these words lists what was mended.
MENDED = """fixes, fixes applied, applied fixes, changes made, what was fixed, remediation status,
    resolutions, 修复内容, 修复项目, 修复记录, 修正内容, исправления, correcciones, 수정 내용"""


# Words that tell a complaint from a description, where no severity, id or section does.

# In a heading that is no section's name: "Risks for the launch", "Code smells".
WORRIES = """risk, missing, weak, smell, debt, violation, mismatch, drift, regression, pitfall, anti pattern,
    antipattern, dead code, inconsistency, deviation, omission, failure, polish,
    风险, 風險, 不足, 隐患, 缺失, リスク, 不備, риск, расхождения, недоработки, ошибки,
    riesgo, deuda, carencia, 위험, 리스크, 누락"""
COMPLAINTS = """missing, misses, lacks, lacking, absent, omits, omitted, never, silently, cannot, can t,
    does not, do not, is not, are not, isn t, aren t, doesn t, don t, has no, have no, there is no, without,
    fails, broken, breaks, crash, crashes, throws, panics, leak, race, hangs, deadlock, overflow, loses,
    lost, ignores, ignored, swallows, bypass, wrong, incorrect, incorrectly, invalid, inconsistent,
    contradicts, mismatch, misleading, ambiguous, unclear, stale, outdated, unused, dead, duplicate,
    duplicated, duplication, redundant, hardcoded, hard coded, unsafe, insecure, fragile, brittle, untested,
    unchecked, unhandled, unbounded, underspecified, too, should, must not, needs, but,
    缺少, 缺失, 缺乏, 没有, 无法, 不能, 不一致, 错误, 泄漏, 泄露, 重复, 硬编码, 未处理, 未校验, 导致,
    できない, されていない, していない, 不足, 漏れ, 不整合, 重複,
    отсутствует, не хватает, теряет, игнорирует, ошибка, утечка, дублирует, дублирование, но,
    falta, faltan, no hay, carece, duplicado, incorrecto, pero, 누락, 없음, 불일치, 중복"""
# What a check that passed, or a report of work done, says beside such words.
APPROVALS = """correct, correctly, properly, verified, confirmed, passes, passed, pass, good, fine, sound,
    clean, as expected, as intended, now, no longer, added, removed, prevents, avoids, ensures,
    正确, 通过, 符合, 已, 確認, 正しい, корректно, подтверждено, correcto, correctamente, 확인"""
