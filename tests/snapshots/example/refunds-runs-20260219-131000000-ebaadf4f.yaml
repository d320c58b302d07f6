id: review-council-ce9eee95323c
source: review-council
root: docs/reviews
path: refunds/runs/20260219-131000000-ebaadf4f
url: runs/review-council-ce9eee95323c/index.html
title: 'refunds: branch feat/refunds'
review: refunds
date: '2026-02-19T13:10:00Z'
verdict: request_changes
verdict_basis:
  stated: needs-fixes
  stated_by: the judge
  reasons:
  - The judge confirmed 3, contested 0 and rejected 0.
  - The reviewer codex gave no valid result.
  - 'The verdict rests on half the council: only claude gave a valid review.'
stated_id: 20260219-131000000-ebaadf4f
summary: Refunds can pay out more than was paid, and to the wrong account. Only one reviewer finished.
agents:
- name: claude
  state: complete
  duration_seconds: 181.0
  attempts: 1
  summary: 3 findings in `src/refunds.py`.
- name: codex
  state: failed
  duration_seconds: 600.0
  attempts: 1
  error_tail: |-
    reading src/refunds.py
    no response from the model after 600 s
- name: judge
  state: complete
  role: judge
  stated_verdict: needs-fixes
  duration_seconds: 70.0
  attempts: 1
findings:
- id: f-7d263fd8487a86
  title: Repeated refunds can exceed what was paid
  severity: critical
  stated_severity: p1
  agents:
  - claude
  locations:
  - path: src/refunds.py
    line: 12
  origin:
    path: refunds/runs/20260219-131000000-ebaadf4f/judge/verdict.json
  category: correctness
  stated_confidence: high
  description: Each refund is compared with the price of the label, not with what is left of it. Three full refunds
    of one label all succeed.
  suggestion: 'Compare with what is left: `paid_cents - refunded_cents`.'
  snippets:
  - code: |-
      if cents > label.paid_cents:
          raise ValueError("too much")
    path: src/refunds.py
    line: 12
    language: python
  details:
  - label: Evidence
    text: |-
      ```python
      if cents > label.paid_cents:
          raise ValueError("too much")
      ```
  candidates:
  - c1-1
  ruling: Nothing subtracts earlier refunds.
- id: f-179bcdf5a41767
  title: Any account can refund any label
  severity: high
  stated_severity: p2
  agents:
  - claude
  locations:
  - path: src/refunds.py
    line: 9
  origin:
    path: refunds/runs/20260219-131000000-ebaadf4f/judge/verdict.json
  category: security
  stated_confidence: high
  description: '`refund` loads the label by id alone and credits the caller, whoever bought it.'
  suggestion: Load the label through the account, so that a foreign id is not found.
  snippets:
  - code: label = store.label(label_id)
    path: src/refunds.py
    line: 9
    language: python
  details:
  - label: Evidence
    text: |-
      ```python
      label = store.label(label_id)
      ```
  candidates:
  - c1-2
  ruling: No caller checks the account either.
- id: f-feba8e5ca72bed
  title: Refund window is measured in server local time
  severity: high
  stated_severity: p2
  agents:
  - claude
  locations:
  - path: src/refunds.py
    line: 10
  origin:
    path: refunds/runs/20260219-131000000-ebaadf4f/judge/verdict.json
  category: correctness
  stated_confidence: high
  description: '`bought_at` is stored in UTC and compared with local `datetime.now()`, so the 30-day window closes
    hours early or late.'
  suggestion: Use `datetime.now(UTC)`, and store `bought_at` with its zone.
  snippets:
  - code: 'if datetime.now() - label.bought_at > timedelta(days=30):'
    path: src/refunds.py
    line: 10
    language: python
  details:
  - label: Evidence
    text: |-
      ```python
      if datetime.now() - label.bought_at > timedelta(days=30):
      ```
  candidates:
  - c1-3
  ruling: The servers do not run in UTC.
candidates:
- id: c1-1
  title: Repeated refunds can exceed what was paid
  severity: critical
  stated_severity: p1
  stated_id: F001
  agents:
  - claude
  locations:
  - path: src/refunds.py
    line: 12
  origin:
    path: refunds/runs/20260219-131000000-ebaadf4f/claude/findings.json
  category: correctness
  stated_confidence: high
  description: Each refund is compared with the price of the label, not with what is left of it. Three full refunds
    of one label all succeed.
  suggestion: 'Compare with what is left: `paid_cents - refunded_cents`.'
  snippets:
  - code: |-
      if cents > label.paid_cents:
          raise ValueError("too much")
    path: src/refunds.py
    line: 12
    language: python
  details:
  - label: Evidence
    text: |-
      ```python
      if cents > label.paid_cents:
          raise ValueError("too much")
      ```
- id: c1-2
  title: Any account can refund any label
  severity: high
  stated_severity: p2
  stated_id: F002
  agents:
  - claude
  locations:
  - path: src/refunds.py
    line: 9
  origin:
    path: refunds/runs/20260219-131000000-ebaadf4f/claude/findings.json
  category: security
  stated_confidence: high
  description: '`refund` loads the label by id alone and credits the caller, whoever bought it.'
  suggestion: Load the label through the account, so that a foreign id is not found.
  snippets:
  - code: label = store.label(label_id)
    path: src/refunds.py
    line: 9
    language: python
  details:
  - label: Evidence
    text: |-
      ```python
      label = store.label(label_id)
      ```
- id: c1-3
  title: Refund window is measured in server local time
  severity: high
  stated_severity: p2
  stated_id: F003
  agents:
  - claude
  locations:
  - path: src/refunds.py
    line: 10
  origin:
    path: refunds/runs/20260219-131000000-ebaadf4f/claude/findings.json
  category: correctness
  stated_confidence: high
  description: '`bought_at` is stored in UTC and compared with local `datetime.now()`, so the 30-day window closes
    hours early or late.'
  suggestion: Use `datetime.now(UTC)`, and store `bought_at` with its zone.
  snippets:
  - code: 'if datetime.now() - label.bought_at > timedelta(days=30):'
    path: src/refunds.py
    line: 10
    language: python
  details:
  - label: Evidence
    text: |-
      ```python
      if datetime.now() - label.bought_at > timedelta(days=30):
      ```
reports:
- title: Judge's summary
  path: refunds/runs/20260219-131000000-ebaadf4f/judge/summary.md
  agent: judge
- title: Report by claude
  path: refunds/runs/20260219-131000000-ebaadf4f/claude/report.md
  agent: claude
plan:
  prioritized_recommendations:
  - priority: 1
    title: Repeated refunds can exceed what was paid
    description: 'Compare with what is left: `paid_cents - refunded_cents`.'
    related_issue_ids:
    - f-7d263fd8487a86
    severity: critical
    reasons:
    - the judge rates it p1
  - priority: 2
    title: Any account can refund any label
    description: Load the label through the account, so that a foreign id is not found.
    related_issue_ids:
    - f-179bcdf5a41767
    severity: high
    reasons:
    - the judge rates it p2
  - priority: 3
    title: Refund window is measured in server local time
    description: Use `datetime.now(UTC)`, and store `bought_at` with its zone.
    related_issue_ids:
    - f-feba8e5ca72bed
    severity: high
    reasons:
    - the judge rates it p2
  stated: true
diagnostics:
- level: warning
  code: agent-timeout
  message: It was stopped at its time limit.
  path: refunds/runs/20260219-131000000-ebaadf4f/codex/status.json
  agent: codex
  recorded: true
  root: docs/reviews
- level: warning
  code: missing-artifact
  message: It did not write report.md, findings.json, done.json.
  path: refunds/runs/20260219-131000000-ebaadf4f/codex/status.json
  agent: codex
  recorded: true
  root: docs/reviews
