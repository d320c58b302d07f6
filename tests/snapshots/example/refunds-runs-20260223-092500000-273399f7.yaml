id: review-council-adbefb7a2a27
source: review-council
root: docs/reviews
path: refunds/runs/20260223-092500000-273399f7
url: runs/review-council-adbefb7a2a27/index.html
title: 'refunds: branch feat/refunds'
review: refunds
date: '2026-02-23T09:25:00Z'
verdict: request_changes
verdict_basis:
  stated: needs-fixes
  stated_by: the judge
  reasons:
  - The judge confirmed 1, contested 1 and rejected 1.
stated_id: 20260223-092500000-273399f7
summary: The amount and the time zone are fixed. Ownership is still unchecked.
agents:
- name: claude
  state: complete
  duration_seconds: 222.0
  attempts: 1
  summary: 2 findings in `src/refunds.py`.
- name: codex
  state: complete
  duration_seconds: 282.0
  attempts: 1
  summary: 2 findings in `src/refunds.py`.
- name: judge
  state: complete
  role: judge
  stated_verdict: needs-fixes
  duration_seconds: 70.0
  attempts: 1
findings:
- id: f-2cef65cd64b976
  title: Refund does not check who owns the label
  severity: high
  stated_severity: p2
  agents:
  - claude
  - codex
  locations:
  - path: src/refunds.py
    line: 9
  origin:
    path: refunds/runs/20260223-092500000-273399f7/judge/verdict.json
  category: security
  stated_confidence: high
  description: The label is loaded by id alone, so the credit for another account's label goes to the caller.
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
  - c1-1
  - c2-1
  ruling: Both reviewers traced it, and the route has no other check.
- id: f-9e4a55c72ee7d8
  title: Account is credited before the carrier voids the label
  severity: low
  stated_severity: p3
  agents:
  - claude
  locations:
  - path: src/refunds.py
    line: 15
  origin:
    path: refunds/runs/20260223-092500000-273399f7/judge/verdict.json
  category: correctness
  stated_confidence: medium
  description: If the parcel has already been handed over, the carrier refuses the void and we bear the postage.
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
  - c1-2
  ruling: Crediting at once may be deliberate. The product owner should say.
- id: f-9a85fac4113d45
  title: Concurrent refunds race on refunded_cents
  severity: high
  stated_severity: p2
  agents:
  - codex
  locations:
  - path: src/refunds.py
    line: 14
  origin:
    path: refunds/runs/20260223-092500000-273399f7/judge/verdict.json
  category: concurrency
  stated_confidence: medium
  description: Two requests could read the same balance and both be credited.
  suggestion: Lock the row before reading `refunded_cents`.
  snippets:
  - code: label.refunded_cents += cents
    path: src/refunds.py
    line: 14
    language: python
  details:
  - label: Evidence
    text: |-
      ```python
      label.refunded_cents += cents
      ```
  status: rejected
  candidates:
  - c2-2
  ruling: The update runs under a row lock, which the reviewer did not follow into `store`.
candidates:
- id: c1-1
  title: Refund does not check who owns the label
  severity: high
  stated_severity: p2
  stated_id: F001
  agents:
  - claude
  locations:
  - path: src/refunds.py
    line: 9
  origin:
    path: refunds/runs/20260223-092500000-273399f7/claude/findings.json
  category: security
  stated_confidence: high
  description: The label is loaded by id alone, so the credit for another account's label goes to the caller.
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
- id: c1-2
  title: Account is credited before the carrier voids the label
  severity: low
  stated_severity: p3
  stated_id: F002
  agents:
  - claude
  locations:
  - path: src/refunds.py
    line: 15
  origin:
    path: refunds/runs/20260223-092500000-273399f7/claude/findings.json
  category: correctness
  stated_confidence: medium
  description: If the parcel has already been handed over, the carrier refuses the void and we bear the postage.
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
  title: Label ownership is never verified before a refund
  severity: high
  stated_severity: p2
  stated_id: F001
  agents:
  - codex
  locations:
  - path: src/refunds.py
    line: 9
  origin:
    path: refunds/runs/20260223-092500000-273399f7/codex/findings.json
  category: security
  stated_confidence: high
  description: '`store.label` is not scoped to the account, so a caller can collect the refund for a label that
    another account bought.'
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
- id: c2-2
  title: Concurrent refunds race on refunded_cents
  severity: high
  stated_severity: p2
  stated_id: F002
  agents:
  - codex
  locations:
  - path: src/refunds.py
    line: 14
  origin:
    path: refunds/runs/20260223-092500000-273399f7/codex/findings.json
  category: concurrency
  stated_confidence: medium
  description: Two requests could read the same balance and both be credited.
  suggestion: Lock the row before reading `refunded_cents`.
  snippets:
  - code: label.refunded_cents += cents
    path: src/refunds.py
    line: 14
    language: python
  details:
  - label: Evidence
    text: |-
      ```python
      label.refunded_cents += cents
      ```
reports:
- title: Judge's summary
  path: refunds/runs/20260223-092500000-273399f7/judge/summary.md
  agent: judge
- title: Report by claude
  path: refunds/runs/20260223-092500000-273399f7/claude/report.md
  agent: claude
- title: Report by codex
  path: refunds/runs/20260223-092500000-273399f7/codex/report.md
  agent: codex
plan:
  prioritized_recommendations:
  - priority: 1
    title: Refund does not check who owns the label
    description: Load the label through the account, so that a foreign id is not found.
    related_issue_ids:
    - f-2cef65cd64b976
    severity: high
    reasons:
    - the judge rates it p2
  stated: true
