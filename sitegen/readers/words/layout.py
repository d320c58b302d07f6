"""Words for the parts of a review: its fields, its sections and the kinds of file beside it."""

from typing import Literal

from sitegen.project import settings

Label = (
    settings.Label
    | Literal["rating", "lines", "resolution", "confidence", "remark", "count", "result", "author", "branch"]
    | Literal["commit", "scope", "round", "code"]
)
LABELS: dict[Label, str] = {
    "id": "id, no, num, ref, finding id, issue id, 编号, 序号, 番号, номер, número",
    "title": """title, finding, issue, problem, summary, defect, bug, concern, vulnerability, gap,
        weakness, failure, 标题, 问题, 发现, 問題, 指摘, 指摘事項, 問題点, 見つけたこと, 概要, タイトル,
        проблема, находка, замечание, название, суть,
        título, problema, hallazgo, incidencia, achado, débito, problème, constat,
        제목, 문제, 문제점, 이슈, 발견 사항""",
    "description": """description, detail, what, what s wrong, observation, comment, explanation, claim,
        issue description, 描述, 问题描述, 说明, 详情, 现象, 内容, 指摘内容, 説明, 詳細,
        описание, descripción, detalle, descrição,
        설명, 내용, 상세, 현상""",
    "severity": """severity, sev, priority, prio, pri, criticality, severity level, risk level, importance,
        严重度, 严重性, 严重程度, 严重级别, 级别, 等级, 优先级, 风险等级, 嚴重度, 重要度, 重大度, 深刻度,
        重さ, 優先度, серьёзность, критичность, приоритет, важность, уровень,
        severidad, gravedad, prioridad, severidade, gravidade, prioridade, schweregrad, priorität,
        sévérité, gravité, priorité,
        심각도, 중요도, 우선순위, 등급""",
    # What may hold a severity, and may hold prose.
    "rating": """risk, impact, level, rating, class, tier, p, 风险, 影响, 影響, レベル,
        위험, 리스크, 영향, 영향도, риск, влияние, riesgo, impacto, nivel""",
    "location": """location, file, where, path, file line, file lines, file s, affected file, component,
        place, 位置, 文件, 文件 行号, 涉及文件, 代码位置, 場所, 箇所, 該当, 該当箇所, ファイル, 対象ファイル,
        файл, где, место, расположение, ubicación, archivo, fichero, arquivo, localização, fichier,
        위치, 파일""",
    "lines": "line, line s, 行, 行号, строка, línea",
    "fix": """fix, suggested fix, proposed fix, recommended fix, recommendation, suggestion, remediation,
        remedy, solution, suggested direction, suggested change, required fix, required change,
        how to fix, mitigation, action, recommended action, suggested action, required action,
        fix direction, minimal fix, proposal, fix suggestion, fix required, fix option, recommended,
        direction, correction, required correction, what to do,
        suggested remediation, concrete fix, suggested resolution, recommended change, proposed change,
        proposed solution, recommended solution, fix sketch, next step, workaround, advice, improvement,
        suggested improvement, action required, action item,
        建议, 修复, 修法, 改法, 修复方向, 修复方式, 建议方案, 建议修改, 整改建议, 优化建议, 处理建议,
        修复建议, 修复方案, 修改建议, 改进建议, 建议修复, 解决方案, 建議, 修正案, 修正, 対策,
        推奨, 提案, 改善案, 対応案, 直し方, 直し方の案, 推奨対応, 修正方針,
        рекомендация, исправление, фикс, починка, как чинить, как исправить,
        предложение, что сделать,
        recomendación, solución, sugerencia, propuesta, corrección, fix concreto,
        arreglo, remediación, mitigación, acción, solución propuesta, fix sugerido, fix propuesto,
        correção, correção sugerida, recomendação, solução, sugestão, recommandation, correctif,
        수정, 조치, 권장, 권고 사항, 권장 사항, 수정 제안, 개선 방안, 수정 방안, 수정안,
        해결 방안, 개선안, 권고, 권장 조치, 제안""",
    "status": """status, state, fixed, resolved, holds, 状态, 狀態, 状態, ステータス, 対応状況, 扱い,
        статус, estado,
        상태""",
    "resolution": """resolution, disposition, fix applied, action taken, change made,
        corrección aplicada, correção aplicada, correcção aplicada,
        处理, 处理结果, 处置, 対応,
        対応結果, исправлено, resolución, 처리, 처리 결과""",
    "category": """category, type, area, dimension, kind, 类别, 分类, 类型, 维度, 分類, 種別, 観点,
        カテゴリ, категория, тип, область, categoría, tipo""",
    "confidence": "confidence, 置信度, 確信度, уверенность, confianza",
    "code": """code, current code, current, vulnerable code, snippet, evidence, before, 代码, 证据, 現状,
        код, evidencia""",
    "remark": """why, why it matters, rationale, scenario, failure scenario, repro, reproduction, note,
        root cause, cause, consequence, expected, actual, effort, likelihood, example, context, analysis,
        exploit, attack scenario, reference, verification, test, cvss, cwe,
        原因, 分析, 场景, 根拠, 理由, воспроизведение, сценарий, причина""",
    "count": """count, total, number, qty, 数量, 合计, 总计, 总数, 件数, 合計, количество, всего, итого,
        cantidad""",
    "date": """date, review date, reviewed, reviewed at, reviewedat, reviewed on, date reviewed,
        date time, audit date, audit period, review period, created, created at, generated, generated on,
        generated at, generation date, timestamp,
        日期, 审查日期, 评审日期, 审计日期, 审查时间, 时间, 日付, レビュー日, 実施日, 日時, 作成日,
        レビュー実施日, レビュー日時, 评审时间, 审核日期, 审计时间, 分析时间, 生成时间,
        review 时间, review 日期, дата, дата ревью, дата аудита, дата проверки, fecha, fecha de revisión,
        날짜, 일자, 일시, 작성일, 검토일, 리뷰 일자""",
    "reviewer": """reviewer, reviewed by, auditor, audited by, review agent,
        审查人, 审查者, 评审人, 审核人, 审计人, レビュアー, レビュワー, レビュー担当,
        ревьюер, рецензент, revisor,
        리뷰어, 검토자""",
    "author": "author, agent, model, generated by, 作者, автор, autor",
    "verdict": """verdict, final verdict, overall verdict, review verdict, release verdict, merge verdict,
        ready to merge, merge recommendation, review decision, review result, review outcome,
        approval status, task quality, 审核结果, 审查结果, 评审结果, 审核结论, 审阅结论, 验收结论,
        审查结论, 评审结论, 审计结论, 最终结论, 判定, 総合判定, 最終判定,
        вердикт, veredicto, veredito, parecer final,
        판정, 최종 판정, 종합 판정""",
    # What may hold a verdict, and may hold prose.
    "result": """overall, outcome, result, decision, conclusion, assessment, overall assessment,
        overall status, overall result, final status, review status, final assessment,
        final recommendation, sign off, gate, gate status,
        结论, 总体结论, 综合结论, 裁决, 决策, 结果, 結論, 結果, 総評,
        итог, вывод, заключение, решение, результат, resultado, 결론, 결과""",
    "branch": "branch, 分支, ブランチ, ветка, rama",
    "commit": """commit, sha, head, reviewed sha, reviewedsha, reviewed commit, commit reviewed, head sha,
        commit under review, 提交, コミット, коммит""",
    "scope": """scope, range, range reviewed, files reviewed, diff, target, pr, pull request, base,
        审查范围, 范围, 対象, 範囲, диапазон, alcance""",
    "round": "round, iteration, cycle, 轮次, ラウンド, раунд, цикл, ronda",
}

# These head a proposal as often as a report, so they are a fix unless a word says that it was made.
PROPOSAL_OR_REPORT = "対応, 处理, 处置, 처리"
# These head any decision, so they report a fix only where a word says so.
DECISIONS = "disposition, 处置"
# These labels of a severity yield to any other.
PRIORITIES = (
    "priority, prio, pri, 优先级, 優先度, приоритет, prioridad, prioridade, priorität, priorité, 우선순위"
)
# Beside such a label, these mark the severity that replaces an earlier one.
REVISED = "revised, adjusted, final, validated, confirmed, revisada, ajustada, validada, confirmada"
QUALIFIABLE_LABELS = "severity, priority, location, file, component, line, fix, status, verdict"

FINDING_NOUNS = """finding, issue, problem, bug, defect, concern, vulnerability, vulnerabilities,
    weakness, weaknesses, 问题, 发现, 發現, 缺陷, 漏洞, 問題, 指摘, 課題, 所見,
    находка, обнаружено, замечание, проблема, дефект, hallazgo, problema, incidencia,
    achado, problème, problèmes,
    문제, 문제점, 이슈, 버그, 취약점, 발견 사항, 발견사항, 지적 사항, 미해결 사항"""

Role = settings.Section | Literal["earlier", "checks", "plan", "summary"]
# Where a heading holds words of several, the first of these wins.
SECTIONS: dict[Role, str] = {
    "ignored": """legend, rubric, severity level, severity scale, severity definition, severity guide,
        severity key, severity classification, priority definition, output format, report format,
        finding format, example finding, example output, grading scale,
        图例, 级别定义, 等级说明, 级别说明, 凡例,
        легенда, leyenda""",
    "earlier": """previous finding, prior finding, earlier finding, previous issue, prior issue,
        prior fixes, previous review, prior review, previous round, prior round, last round, last review,
        previously, previous blocker, prior blocker, fix verification, verification of fixes,
        author resolution, author response, resolution status,
        修复后, 修复验证, 上轮, 上一轮, 上次, 前回, 处理结果, 修复记录,
        предыдущий, прошлый, закрытие, hallazgos anteriores, revisión anterior""",
    "praise": """strength, positive, praise, highlight, done well, works well, working well, already good,
        went well, does well, looks good, what s good, what is good, the good, good practice,
        good pattern, what works, kudos, well done, commendation, done right,
        亮点, 优点, 正面, 做得好, 良い点, 良かった点, 評価できる点,
        сильные стороны, что хорошо, достоинства,
        fortaleza, positivo, puntos fuertes, pontos fortes, points forts, points positifs,
        강점, 잘된 점, 잘한 점, 좋은 점""",
    "checks": """non issue, non finding, not finding, no finding, no issue, not a finding, not flagged,
        checklist, verification, verified, validation record, checked, checks run, test result,
        methodology, verified safe, out of scope, scope, files reviewed, reviewed files, related issue,
        linked issue, acceptance criteria, brief, cleared, ruled out, focus area, open question,
        remaining work, future work, next implementation, lessons learned, design choice, design decision,
        审查范围, 验证, 检查清单, 検証, 確認済,
        проверено, проверялось, проверял, скоуп,
        alcance, verificación, sin hallazgos, sin problemas""",
    "plan": """action, next step, roadmap, timeline, plan, recommendation, recommended, remediation,
        priorities, prioritized, prioritised, priority order, fix order, quick win, follow up, follow ups,
        todo,
        matrix, triage, suggested order, backlog, required fixes, fixes required,
        路线图, 行动, 计划, 下一步, 优先修复, 处理顺序, 修复顺序, 次のステップ, アクション,
        план, рекомендации, следующие шаги, recomendaciones, próximos pasos,
        recomendações, próximos passos, plano de ação, recommandation, prochaines étapes,
        다음 단계, 후속 조치, 조치 계획""",
    "summary": """summary, overview, conclusion, verdict, tl dr, tldr, key finding, overall, bottom line,
        top, at a glance, statistics, scorecard, risk assessment, outcome, result,
        总结, 概览, 概述, 摘要, 结论, 汇总, 统计, まとめ, 要約, 概要, 総評, 結論, サマリ, サマリー, 判定,
        итог, резюме, вердикт, вывод, resumen, veredicto, conclusiones,
        resumo, veredito, conclusão, synthèse,
        요약, 개요, 총평, 결론""",
    "findings": f"""{FINDING_NOUNS}, review comment, residual, what i found, what we found,
        what is missing, what s missing,
        what is wrong, what s wrong, needs improvement, areas for improvement, areas of improvement,
        fix list, to fix, needs attention, needs fixing, missing or weak, gap, misses, flaw,
        shortcoming, inconsistencies, discrepancies, inconsistencia,
        areas for enhancement, areas of concern, improvements needed, improvement opportunities,
        pontos fracos, pontos de atenção, lacuna, lacune, points faibles,
        缺口, 見つけた点, 待改进, 不足之处, 改善点, 改善余地, 懸念, недостатки, недочёты""",
    "resolved": """fixes applied, fixes made, applied fixes, found and fixed, found and resolved,
        fixed during review, fixed during the review, fixed in this review,
        fixed in this round, fixed in this pass, findings remediated, findings fixed, issues fixed,
        bug fixed, correcciones aplicadas, correções aplicadas,
        发现并修复, 发现与修复, 已修复问题""",
}
# What may stand beside a severity or a section's name without changing what it says.
FILLERS = """severity, priority, importance, impact, risk, debt, débito, item, fix, fixes, change, note,
    improvement, observation, comment, found, detected, new, identified, other, additional, remaining, open,
    release, merge, before, to, the, a, and,
    or, of, by, for, all, code, review, reviewer, executive, final, detailed, list, must, should,
    consider, only, total, confirmed, potential, very, tier, round, polish, cleanup,
    级, 级别, 优先级, 风险, 项, 个, 条, 清单, 列表, 的, 性, 程度, 度, 事項, 点, 件, な, 優先度, 重要度,
    改善, 優先, リスク, 一覧, уровень, приоритет, риск, и, новые,
    prioridad, severidad, riesgo, risco, prioridade, de, y, mejora,
    detectado, detectada, encontrado, encontrada, identificado, identifié"""
# What a heading says after a severity where it names a group: "P1 — fix before release".
URGENCY = """must, should, fix, before, block, blocking, blocker, immediate, immediately, soon, later,
    now, urgent, recommended, consider, worth, polish, cleanup, sprint, when, address, required, release,
    merge, 必须, 应该, 尽快, 修复, 优化, 处理, 必須, 対応,
    исправить, antes"""
# With a round's number, these head what became of its findings: "Status of round 1".
LOOKING_BACK = """status, verification, verified, resolution, resolved, closed, closure, disposition,
    recheck, since, статус, проверка, верификация"""
# How a review says that there is nothing: at the start of a text, or for the second table at its end.
NOTHING = """no, none, nothing, n a, zero, 0, not applicable, did not find, i did not find, i found no,
    found no, we found no, there are no, there were no,
    无, 未发现, 没有, 暂无, 無, なし, 特になし, 該当なし,
    нет, отсутствуют, не найдено, не обнаружено, не выявлено,
    ninguno, ninguna, sin, no hay,
    없음, 해당 없음"""
# As a whole recommendation, these ask for nothing.
NO_ADVICE = """none, n a, no change, no change needed, no change required, no action, no action needed,
    no action required, none needed, keep, keep as is, good, fine, ok, 无, 无需修改, 保持, なし, 없음, нет"""
NOTHING_AFTER = "none, なし, ありません, 無し, 无, нет, не найдено, не обнаружено, не выявлено, отсутствуют"

Kind = Literal["review", "recheck", "index", "template", "companion"]
# Words in a file's name or title.
KINDS: dict[Kind, str] = {
    "review": """review, audit, finding, assessment, critique, inspection,
        审查, 评审, 审计, 审核, 检视, 审阅, 審查, レビュー, 監査,
        ревью, аудит, обзор, revisión, auditoría,
        리뷰, 검토, 감사""",
    "recheck": """re review, rereview, recheck, re check, re audit, reaudit, follow up, followup, delta,
        fix verification, 复审, 复查, 复核, 再レビュー, 再監査,
        повторное, seguimiento""",
    "index": """readme, index, summary, changelog, toc, agents, claude md, contributing, 索引, 目录, 目次,
        índice""",
    "template": "template, 模板, テンプレート, шаблон, plantilla",
    "companion": """plan, roadmap, log, fixes, response, reply, checklist, guide, guideline, instruction,
        prompt, process, policy, request, retrospective, tracker, backlog, todo, rubric, handoff, brief,
        playbook, standard, packet, パケット, 计划, 指南, 回复, 修复记录, 計画, 手順, 依頼,
        план, инструкция, guía""",
}
# What a review's title and opening say that it looks at.
SUBJECTS: dict[Literal["code", "proposal"], str] = {
    "code": """code, codebase, diff, commit, pr, pull request, branch, implementation, merge, test, repo,
        repository, 代码, 实现, 提交, 実装, コード, код, реализация, código, implementación, 코드, 구현""",
    "proposal": """plan, spec, specification, design, proposal, rfc, adr, prd, draft, roadmap, requirement,
        pre implementation, 方案, 设计, 计划, 规格, 需求, 草案, 設計, 計画, 仕様, 要件, план, спецификация,
        тз, diseño, propuesta, especificación, 설계, 계획, 명세""",
}
# These open a sentence that proposes a fix, where no label does.
PROPOSING = """consider, recommend, we recommend, i recommend, suggest, i suggest, we suggest, the fix is,
    fix by, to fix, fix this by, prefer, 建议, 应改为, 应当, 推荐, рекомендуется, рекомендую, предлагаю,
    следует, нужно, se recomienda, se sugiere, conviene, recomiendo"""
# These end one.
PROPOSING_AT_END = (
    "べき, べきです, を推奨, を推奨します, を推奨する, してください, 권장합니다, 해야 합니다, 해야 한다"
)
