id: reviewctl-114f08352870
source: reviewctl
root: docs/reviews
path: run_20260301_0a1b2c3d
url: runs/reviewctl-114f08352870/index.html
title: Review of feat/pay
review: feat/pay
date: '2026-03-01T09:00:00Z'
verdict: approve
verdict_basis:
  stated: PASS
  stated_by: final.json
  computed: approve
  reasons:
  - There is no P0 finding, and no required static tool blocks.
stated_id: run_20260301_0a1b2c3d
branch: feat/pay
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
- id: f-69b47913de4686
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
    path: run_20260301_0a1b2c3d/reports/reviewer_security.md
    line: 12
  suggestion: Cap the attempts.
reports:
- title: Report of security
  path: run_20260301_0a1b2c3d/reports/reviewer_security.md
  agent: security
details:
- label: Base branch
  text: main
