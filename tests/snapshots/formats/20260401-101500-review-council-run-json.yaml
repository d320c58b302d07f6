id: review-council-6241d7238dac
source: review-council
root: docs/reviews
path: 20260401-101500-review-council
url: runs/review-council-6241d7238dac/index.html
title: pr 7
review: pr 7
date: '2026-04-02T10:15:00.250Z'
verdict: request_changes
verdict_basis:
  stated: needs-fixes
  stated_by: the judge
  reasons:
  - The judge confirmed 1, contested 1 and rejected 1.
stated_id: 20260401-101500-review-council
summary: Fix **labels** first.
agents:
- name: claude
  state: complete
  model: model-a
  duration_seconds: 30.5
  summary: Two problems.
- name: codex
  state: complete
  model: model-a
  duration_seconds: 30.5
  summary: Two problems.
- name: judge
  state: complete
  role: judge
  stated_verdict: needs-fixes
  model: model-a
  duration_seconds: 30.5
findings:
- id: f-5d50f66f462967
  title: Unpaid orders are given labels
  severity: critical
  stated_severity: p1
  agents:
  - claude
  - codex
  locations:
  - path: post/labels.py
    line: 20
  - path: post/labels.py
    line: 10
  origin:
    path: 20260401-101500-review-council/judge/verdict.json
  category: correctness
  stated_confidence: high
  description: The order ships unpaid.
  suggestion: Wait for the webhook.
  details:
  - label: Evidence
    text: '`ship()` comes first.'
  candidates:
  - c2-2
  - c1-1
  ruling: Reproduced.
- id: f-29ee70dd2461df
  title: Weight is rounded down
  severity: low
  stated_severity: p3
  agents:
  - claude
  locations:
  - path: post/labels.py
    line: 20
  origin:
    path: 20260401-101500-review-council/judge/verdict.json
  category: correctness
  stated_confidence: high
  description: Postage falls short.
  suggestion: Wait for the webhook.
  details:
  - label: Evidence
    text: '`ship()` comes first.'
  status: contested
  candidates:
  - c1-2
  ruling: Reproduced.
- id: f-acbb5e53e9d88a
  title: Tracking numbers can collide
  severity: high
  stated_severity: p2
  agents:
  - codex
  locations:
  - path: post/labels.py
    line: 10
  origin:
    path: 20260401-101500-review-council/judge/verdict.json
  category: correctness
  stated_confidence: high
  description: Two parcels share one.
  suggestion: Wait for the webhook.
  details:
  - label: Evidence
    text: '`ship()` comes first.'
  status: rejected
  candidates:
  - c2-1
  ruling: Reproduced.
candidates:
- id: c1-1
  title: Labels are printed before payment clears
  severity: high
  stated_severity: p2
  stated_id: F1
  agents:
  - claude
  locations:
  - path: post/labels.py
    line: 10
  origin:
    path: 20260401-101500-review-council/claude/findings.json
  category: correctness
  stated_confidence: high
  description: The order ships unpaid.
  suggestion: Wait for the webhook.
  details:
  - label: Evidence
    text: '`ship()` comes first.'
- id: c1-2
  title: Weight is rounded down
  severity: low
  stated_severity: p3
  stated_id: F2
  agents:
  - claude
  locations:
  - path: post/labels.py
    line: 20
  origin:
    path: 20260401-101500-review-council/claude/findings.json
  category: correctness
  stated_confidence: high
  description: Postage falls short.
  suggestion: Wait for the webhook.
  details:
  - label: Evidence
    text: '`ship()` comes first.'
- id: c2-1
  title: Tracking numbers can collide
  severity: high
  stated_severity: p2
  stated_id: F1
  agents:
  - codex
  locations:
  - path: post/labels.py
    line: 10
  origin:
    path: 20260401-101500-review-council/codex/findings.json
  category: correctness
  stated_confidence: high
  description: Two parcels share one.
  suggestion: Wait for the webhook.
  details:
  - label: Evidence
    text: '`ship()` comes first.'
- id: c2-2
  title: Unpaid orders get a label
  severity: critical
  stated_severity: p1
  stated_id: F2
  agents:
  - codex
  locations:
  - path: post/labels.py
    line: 20
  origin:
    path: 20260401-101500-review-council/codex/findings.json
  category: correctness
  stated_confidence: high
  description: The order ships unpaid.
  suggestion: Wait for the webhook.
  details:
  - label: Evidence
    text: '`ship()` comes first.'
reports:
- title: Judge's summary
  path: 20260401-101500-review-council/judge/summary.md
  agent: judge
- title: Report by claude
  path: 20260401-101500-review-council/claude/report.md
  agent: claude
- title: Report by codex
  path: 20260401-101500-review-council/codex/report.md
  agent: codex
plan:
  prioritized_recommendations:
  - priority: 1
    title: Unpaid orders are given labels
    description: It costs money.
    related_issue_ids:
    - f-5d50f66f462967
    severity: critical
    reasons:
    - the judge rates it p1
    - step 1 of the judge's fix order
  stated: true
