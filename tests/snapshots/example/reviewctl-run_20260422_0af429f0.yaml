id: reviewctl-53e3a0e794f1
source: reviewctl
root: docs/reviews
path: reviewctl/run_20260422_0af429f0
url: runs/reviewctl-53e3a0e794f1/index.html
title: Review of perf/rate-cache
review: perf/rate-cache
date: '2026-04-22T12:15:00Z'
verdict: approve
verdict_basis:
  stated: PASS
  stated_by: final.json
  computed: approve
  reasons:
  - There is no P0 finding, and no required static tool blocks.
stated_id: run_20260422_0af429f0
branch: perf/rate-cache
commit: 3903a2c0e521
declared_counts:
  critical: 0
  high: 1
  medium: 1
agents:
- name: code-reviewer
  state: complete
  stated_verdict: PASS
  summary: The cache saves most carrier calls, but can return a price in the wrong currency.
  details:
  - label: Timestamp
    text: '2026-04-22T12:20:00Z'
  - label: Verdict
    text: '**PASS** - No P0 finding.'
  - label: Confidence
    text: High (90%)
  - label: Test plan
    text: 1. Quote one parcel in two currencies.
- name: code-simplifier
  state: complete
  stated_verdict: PASS
  summary: A library cache would be shorter and would expire its entries.
  details:
  - label: Timestamp
    text: '2026-04-22T12:20:00Z'
  - label: Verdict
    text: '**PASS** - No P0 finding.'
  - label: Confidence
    text: High (90%)
findings:
- id: f-363b937ae5b1ed
  title: Rate cache key leaves out the currency
  severity: high
  stated_severity: P1
  stated_id: P1-1
  agents:
  - code-reviewer
  locations:
  - path: src/rates.py
    line: 12
  origin:
    path: reviewctl/run_20260422_0af429f0/reports/reviewer_code-reviewer.md
    line: 15
  description: A quote fetched in euros is served to the next customer who asks in dollars, as the same number.
  suggestion: |-
    Add `currency` to the key, and test two quotes that differ only in currency.

    ```python
    key = (carrier.id, parcel.zone, billable_grams(parcel))
    ```
- id: f-a906e74af43a54
  title: Cached rates never expire
  severity: medium
  stated_severity: P2
  stated_id: P2-1
  agents:
  - code-simplifier
  locations:
  - path: src/rates.py
    line: 3
  origin:
    path: reviewctl/run_20260422_0af429f0/reports/reviewer_code-simplifier.md
    line: 15
  description: '`_quotes` grows with each distinct weight, and keeps an old price after a carrier changes it.'
  suggestion: |-
    Use a cache with a size limit and a lifetime of one hour.

    ```python
    _quotes = {}
    ```
static_tools:
- name: ruff
  status: pass
  stated_status: PASS
  required: true
  blocking_count: 0
  warning_count: 1
  hits:
  - rule: I001
    message: Import block is un-sorted or un-formatted
    path: src/rates.py
    line: 1
    blocking: false
drift:
  stated_status: DRIFT_CONFIRMED
  drifted: true
  override_used: true
reports:
- title: Report of code-reviewer
  path: reviewctl/run_20260422_0af429f0/reports/reviewer_code-reviewer.md
  agent: code-reviewer
- title: Report of code-simplifier
  path: reviewctl/run_20260422_0af429f0/reports/reviewer_code-simplifier.md
  agent: code-simplifier
details:
- label: Base branch
  text: main
diagnostics:
- level: warning
  code: missing-section
  message: 'Missing recommended section: Test Plan'
  path: reviewctl/run_20260422_0af429f0/reports/reviewer_code-simplifier.md
  agent: code-simplifier
  recorded: true
  root: docs/reviews
- level: warning
  code: missing-section
  message: 'Missing recommended section: Statistics'
  path: reviewctl/run_20260422_0af429f0/reports/reviewer_code-simplifier.md
  agent: code-simplifier
  recorded: true
  root: docs/reviews
