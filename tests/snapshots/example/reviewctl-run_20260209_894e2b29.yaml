id: reviewctl-e178d0614215
source: reviewctl
root: docs/reviews
path: reviewctl/run_20260209_894e2b29
url: runs/reviewctl-e178d0614215/index.html
title: Review of fix/label-purchase
review: fix/label-purchase
date: '2026-02-09T15:45:00Z'
verdict: approve
verdict_basis:
  stated: PASS
  stated_by: final.json
  computed: approve
  reasons:
  - There is no P0 finding, and no required static tool blocks.
stated_id: run_20260209_894e2b29
branch: fix/label-purchase
commit: 8d4e0a3f37d5
declared_counts:
  critical: 0
  high: 0
  medium: 2
agents:
- name: code-reviewer
  state: complete
  stated_verdict: PASS
  summary: Purchases are idempotent now. One logging problem remains.
  details:
  - label: Timestamp
    text: '2026-02-09T15:50:00Z'
  - label: Verdict
    text: '**PASS** - No P0 finding.'
  - label: Confidence
    text: High (90%)
  - label: Test plan
    text: 1. Buy a label, and search the log for the street name.
- name: silent-failure-hunter
  state: complete
  stated_verdict: PASS
  summary: Requests time out as they should. The retry delay is unchanged.
  details:
  - label: Timestamp
    text: '2026-02-09T15:50:00Z'
  - label: Verdict
    text: '**PASS** - No P0 finding.'
  - label: Confidence
    text: High (90%)
findings:
- id: f-9d43387459f638
  title: Info log holds the recipient's postal address
  severity: medium
  stated_severity: P2
  stated_id: P2-1
  agents:
  - code-reviewer
  locations:
  - path: src/labels.py
    line: 10
  origin:
    path: reviewctl/run_20260209_894e2b29/reports/reviewer_code-reviewer.md
    line: 15
  description: '`buy_label` logs the whole recipient, name and address included, on every purchase.'
  suggestion: |-
    Log `shipment.id` instead of the recipient.

    ```python
    log.info("buying label for %s", shipment.recipient)
    ```
- id: f-122eb7af2bd51e
  title: Retry delay has no backoff or jitter
  severity: medium
  stated_severity: P2
  stated_id: P2-1
  agents:
  - silent-failure-hunter
  locations:
  - path: src/labels.py
    line: 16
  origin:
    path: reviewctl/run_20260209_894e2b29/reports/reviewer_silent-failure-hunter.md
    line: 15
  description: '`buy_label` still sleeps a fixed second between retries, so workers hit a failing carrier in step.'
  suggestion: |-
    Double the delay after each attempt, add jitter, and honour `Retry-After`.

    ```python
    time.sleep(1)
    ```
static_tools:
- name: ruff
  status: pass
  stated_status: PASS
  required: true
  blocking_count: 0
  warning_count: 0
drift:
  stated_status: ALIGNED
  drifted: false
  override_used: false
reports:
- title: Report of code-reviewer
  path: reviewctl/run_20260209_894e2b29/reports/reviewer_code-reviewer.md
  agent: code-reviewer
- title: Report of silent-failure-hunter
  path: reviewctl/run_20260209_894e2b29/reports/reviewer_silent-failure-hunter.md
  agent: silent-failure-hunter
details:
- label: Base branch
  text: main
diagnostics:
- level: warning
  code: missing-section
  message: 'Missing recommended section: Test Plan'
  path: reviewctl/run_20260209_894e2b29/reports/reviewer_silent-failure-hunter.md
  agent: silent-failure-hunter
  recorded: true
  root: docs/reviews
