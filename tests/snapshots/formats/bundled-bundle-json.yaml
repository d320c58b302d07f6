id: review-council-37161e13aba7
source: review-council
root: docs/reviews
path: bundled
url: runs/review-council-37161e13aba7/index.html
title: pr 7
review: pr 7
date: '2026-04-02T10:15:00.250Z'
verdict: request_changes
verdict_basis:
  stated: needs-fixes
  stated_by: the judge
  reasons:
  - The judge confirmed 1, contested 0 and rejected 0.
stated_id: bundled
summary: Fix **labels** first.
agents:
- name: claude
  state: complete
  model: model-a
  duration_seconds: 30.5
- name: codex
  state: complete
  model: model-a
  duration_seconds: 30.5
- name: judge
  state: complete
  role: judge
  stated_verdict: needs-fixes
  model: model-a
  duration_seconds: 30.5
findings:
- id: f-8c517c718c84e0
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
    path: bundled/bundle.json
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
    path: bundled/bundle.json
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
    path: bundled/bundle.json
  category: correctness
  stated_confidence: high
  description: Postage falls short.
  suggestion: Wait for the webhook.
  details:
  - label: Evidence
    text: '`ship()` comes first.'
  note: The judge does not mention it.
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
    path: bundled/bundle.json
  category: correctness
  stated_confidence: high
  description: Two parcels share one.
  suggestion: Wait for the webhook.
  details:
  - label: Evidence
    text: '`ship()` comes first.'
  note: The judge does not mention it.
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
    path: bundled/bundle.json
  category: correctness
  stated_confidence: high
  description: The order ships unpaid.
  suggestion: Wait for the webhook.
  details:
  - label: Evidence
    text: '`ship()` comes first.'
reports:
- title: Judge's summary
  path: bundled/bundle.json
  agent: judge
- title: Report by claude
  path: bundled/bundle.json
  agent: claude
- title: Report by codex
  path: bundled/bundle.json
  agent: codex
