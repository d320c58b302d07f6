"""Words that tell a complaint from a description, where no severity, id or section does."""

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
