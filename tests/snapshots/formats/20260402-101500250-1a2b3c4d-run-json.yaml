id: review-council-8e786240b3de
source: review-council
root: docs/reviews
path: 20260402-101500250-1a2b3c4d
url: runs/review-council-8e786240b3de/index.html
title: pr 7
review: pr 7
date: '2026-04-02T10:15:00.250Z'
verdict: request_changes
verdict_basis:
  stated: needs-fixes
  stated_by: the judge
  reasons:
  - The judge confirmed 1, contested 1 and rejected 1.
stated_id: 20260402-101500250-1a2b3c4d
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
- id: f-485f5042d7724f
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
    path: 20260402-101500250-1a2b3c4d/judge/verdict.json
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
- id: f-3f0cd82ec2c305
  title: Weight is rounded down
  severity: low
  stated_severity: p3
  agents:
  - claude
  locations:
  - path: post/labels.py
    line: 20
  origin:
    path: 20260402-101500250-1a2b3c4d/judge/verdict.json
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
- id: f-46f43ec1e78b2f
  title: Tracking numbers can collide
  severity: high
  stated_severity: p2
  agents:
  - codex
  locations:
  - path: post/labels.py
    line: 10
  origin:
    path: 20260402-101500250-1a2b3c4d/judge/verdict.json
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
    path: 20260402-101500250-1a2b3c4d/claude/findings.json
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
    path: 20260402-101500250-1a2b3c4d/claude/findings.json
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
    path: 20260402-101500250-1a2b3c4d/codex/findings.json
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
    path: 20260402-101500250-1a2b3c4d/codex/findings.json
  category: correctness
  stated_confidence: high
  description: The order ships unpaid.
  suggestion: Wait for the webhook.
  details:
  - label: Evidence
    text: '`ship()` comes first.'
reports:
- title: Judge's summary
  path: 20260402-101500250-1a2b3c4d/judge/summary.md
  agent: judge
- title: Report by claude
  path: 20260402-101500250-1a2b3c4d/claude/report.md
  agent: claude
- title: Report by codex
  path: 20260402-101500250-1a2b3c4d/codex/report.md
  agent: codex
plan:
  prioritized_recommendations:
  - priority: 1
    title: Unpaid orders are given labels
    description: It costs money.
    related_issue_ids:
    - f-485f5042d7724f
    severity: critical
    reasons:
    - the judge rates it p1
    - step 1 of the judge's fix order
  stated: true
