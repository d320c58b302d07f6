id: reviewctl-5e46193744af
source: reviewctl
root: docs/reviews
path: loose/reviewer_security.md
url: runs/reviewctl-5e46193744af/index.html
title: Review run_20260302_0a1b2c3e
review: run_20260302_0a1b2c3e
date: '2026-03-01T10:00:00Z'
verdict: incomplete
verdict_basis:
  reasons:
  - These reports lie outside a run folder, with no final.json to give a verdict.
  - There is no P0 finding, and no required static tool blocks.
stated_id: run_20260302_0a1b2c3e
agents:
- name: security
  state: complete
  stated_verdict: PASS
  summary: Payments were reviewed.
  details:
  - label: Timestamp
    text: '2026-03-01T10:00:00Z'
  - label: Verdict
    text: '**PASS** - nothing blocks'
  - label: Confidence
    text: High
  - label: Test plan
    text: Run the payment tests.
findings:
- id: f-1e9311cc02532d
  title: Retry loop never ends
  severity: high
  stated_severity: P1
  stated_id: P1-1
  agents:
  - security
  locations:
  - path: src/pay.py
    line: 12
  origin:
    path: loose/reviewer_security.md
    line: 12
  suggestion: Cap the attempts.
reports:
- title: Report of security
  path: loose/reviewer_security.md
  agent: security
