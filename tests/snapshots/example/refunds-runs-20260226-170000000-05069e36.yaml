id: review-council-dd78157b61f7
source: review-council
root: docs/reviews
path: refunds/runs/20260226-170000000-05069e36
url: runs/review-council-dd78157b61f7/index.html
title: 'refunds: branch feat/refunds'
review: refunds
date: '2026-02-26T17:00:00Z'
verdict: approve
verdict_basis:
  stated: approve
  stated_by: the judge
  reasons:
  - The judge confirmed 1, contested 1 and rejected 0.
stated_id: 20260226-170000000-05069e36
summary: Labels are now loaded through their account. What is left can follow later.
agents:
- name: claude
  state: complete
  duration_seconds: 228.0
  attempts: 1
  summary: 1 finding in `src/refunds.py`.
- name: codex
  state: complete
  duration_seconds: 154.0
  attempts: 1
  summary: 1 finding in `src/refunds.py`.
- name: judge
  state: complete
  role: judge
  stated_verdict: approve
  duration_seconds: 70.0
  attempts: 1
findings:
- id: f-e0e7776192b899
  title: Refund errors do not tell the customer what to do
  severity: low
  stated_severity: p3
  agents:
  - codex
  locations:
  - path: src/refunds.py
    line: 11
  origin:
    path: refunds/runs/20260226-170000000-05069e36/judge/verdict.json
  category: maintainability
  stated_confidence: high
  description: '"too late" and "too much" reach the API response as they are.'
  suggestion: Raise a `RefundRefused` error with a code and the date on which the window closed.
  snippets:
  - code: raise ValueError("too late")
    path: src/refunds.py
    line: 11
    language: python
  details:
  - label: Evidence
    text: |-
      ```python
      raise ValueError("too late")
      ```
  candidates:
  - c2-1
  ruling: The messages are shown to customers.
- id: f-0ff54cdeded2e0
  title: Credit is given without a confirmed void from the carrier
  severity: low
  stated_severity: p3
  agents:
  - claude
  locations:
  - path: src/refunds.py
    line: 15
  origin:
    path: refunds/runs/20260226-170000000-05069e36/judge/verdict.json
  category: correctness
  stated_confidence: medium
  description: The account is credited at once, although the carrier may refuse to void a label that was used.
  suggestion: Ask the carrier to void the label before crediting the account.
  snippets:
  - code: store.credit(account, cents)
    path: src/refunds.py
    line: 15
    language: python
  details:
  - label: Evidence
    text: |-
      ```python
      store.credit(account, cents)
      ```
  status: contested
  candidates:
  - c1-1
  ruling: Still a product decision, and no reason to hold the merge.
candidates:
- id: c1-1
  title: Credit is given without a confirmed void from the carrier
  severity: low
  stated_severity: p3
  stated_id: F001
  agents:
  - claude
  locations:
  - path: src/refunds.py
    line: 15
  origin:
    path: refunds/runs/20260226-170000000-05069e36/claude/findings.json
  category: correctness
  stated_confidence: medium
  description: The account is credited at once, although the carrier may refuse to void a label that was used.
  suggestion: Ask the carrier to void the label before crediting the account.
  snippets:
  - code: store.credit(account, cents)
    path: src/refunds.py
    line: 15
    language: python
  details:
  - label: Evidence
    text: |-
      ```python
      store.credit(account, cents)
      ```
- id: c2-1
  title: Refund errors do not tell the customer what to do
  severity: low
  stated_severity: p3
  stated_id: F001
  agents:
  - codex
  locations:
  - path: src/refunds.py
    line: 11
  origin:
    path: refunds/runs/20260226-170000000-05069e36/codex/findings.json
  category: maintainability
  stated_confidence: high
  description: '"too late" and "too much" reach the API response as they are.'
  suggestion: Raise a `RefundRefused` error with a code and the date on which the window closed.
  snippets:
  - code: raise ValueError("too late")
    path: src/refunds.py
    line: 11
    language: python
  details:
  - label: Evidence
    text: |-
      ```python
      raise ValueError("too late")
      ```
reports:
- title: Judge's summary
  path: refunds/runs/20260226-170000000-05069e36/judge/summary.md
  agent: judge
- title: Report by claude
  path: refunds/runs/20260226-170000000-05069e36/claude/report.md
  agent: claude
- title: Report by codex
  path: refunds/runs/20260226-170000000-05069e36/codex/report.md
  agent: codex
plan:
  prioritized_recommendations:
  - priority: 1
    title: Refund errors do not tell the customer what to do
    description: Raise a `RefundRefused` error with a code and the date on which the window closed.
    related_issue_ids:
    - f-e0e7776192b899
    severity: low
    reasons:
    - the judge rates it p3
  stated: true
