id: reviewctl-b626ff70a604
source: reviewctl
root: docs/reviews
path: reviewctl/run_20260204_887d6adc
url: runs/reviewctl-b626ff70a604/index.html
title: Review of fix/label-purchase
review: fix/label-purchase
date: '2026-02-04T11:00:00Z'
verdict: request_changes
verdict_basis:
  stated: FAIL
  stated_by: final.json
  computed: request_changes
  reasons:
  - code-reviewer reports 1 P0 finding.
  - The required static tool ruff is FAIL.
stated_id: run_20260204_887d6adc
branch: fix/label-purchase
commit: ab042be3592a
declared_counts:
  critical: 1
  high: 1
  medium: 2
agents:
- name: code-reviewer
  state: complete
  stated_verdict: FAIL
  summary: The new retry loop can charge a customer more than once.
  details:
  - label: Timestamp
    text: '2026-02-04T11:05:00Z'
  - label: Verdict
    text: '**FAIL** - The P0 finding costs customers money.'
  - label: Confidence
    text: High (90%)
  - label: Test plan
    text: 1. Make the fake carrier answer 502 after charging, and count the charges.
- name: silent-failure-hunter
  state: complete
  stated_verdict: PASS
  summary: A slow or failing carrier is handled badly in two ways.
  details:
  - label: Timestamp
    text: '2026-02-04T11:05:00Z'
  - label: Verdict
    text: '**PASS** - No P0 finding.'
findings:
- id: f-c2e6a21b85eeac
  title: A retry can buy the same label twice
  severity: critical
  stated_severity: P0
  stated_id: P0-1
  agents:
  - code-reviewer
  locations:
  - path: src/labels.py
    line: 12
  origin:
    path: reviewctl/run_20260204_887d6adc/reports/reviewer_code-reviewer.md
    line: 15
  description: A carrier may answer 502 after it has charged for the label. The loop posts again without an idempotency
    key, and the customer pays for each attempt.
  suggestion: |-
    Send the shipment id as an `Idempotency-Key`, which all three carriers honour.

    ```python
    for _ in range(5):
        response = client.post("/labels", json=shipment.payload())
    ```
- id: f-b7d1ddacd1d1ee
  title: Recipient name and address are written to the log
  severity: medium
  stated_severity: P2
  stated_id: P2-1
  agents:
  - code-reviewer
  locations:
  - path: src/labels.py
    line: 10
  origin:
    path: reviewctl/run_20260204_887d6adc/reports/reviewer_code-reviewer.md
    line: 26
  description: '`shipment.recipient` prints as a full name and postal address, and logs are kept for a year.'
  suggestion: |-
    Log `shipment.id` instead of the recipient.

    ```python
    log.info("buying label for %s", shipment.recipient)
    ```
- id: f-0a78a3d82eb785
  title: Label purchase can hang on a silent carrier
  severity: high
  stated_severity: P1
  stated_id: P1-1
  agents:
  - silent-failure-hunter
  locations:
  - path: src/labels.py
    line: 13
  origin:
    path: reviewctl/run_20260204_887d6adc/reports/reviewer_silent-failure-hunter.md
    line: 15
  description: '`session.post` in `buy_label` has no timeout, so a stalled carrier holds the worker for ever.'
  suggestion: |-
    Pass `timeout=(3, 20)` to `session.post`, and treat a timeout as a failed attempt.

    ```python
    response = carrier.session.post("/labels", json=shipment.payload(), headers=headers)
    ```
- id: f-b60764cff61eb1
  title: Retries use a fixed one-second delay
  severity: medium
  stated_severity: P2
  stated_id: P2-1
  agents:
  - silent-failure-hunter
  locations:
  - path: src/labels.py
    line: 16
  origin:
    path: reviewctl/run_20260204_887d6adc/reports/reviewer_silent-failure-hunter.md
    line: 25
  description: Every worker retries in step after one second, which keeps a struggling carrier down.
  suggestion: |-
    Double the delay after each attempt, add jitter, and honour `Retry-After`.

    ```python
    time.sleep(1)
    ```
static_tools:
- name: ruff
  status: fail
  stated_status: FAIL
  required: true
  blocks: true
  blocking_count: 1
  warning_count: 1
  hits:
  - rule: F401
    message: '`json` imported but unused'
    path: src/labels.py
    line: 3
    blocking: true
  - rule: B904
    message: Within an `except` clause, raise exceptions with `raise ... from err`
    path: src/labels.py
    line: 21
    blocking: false
drift:
  stated_status: ALIGNED
  drifted: false
  override_used: false
reports:
- title: Report of code-reviewer
  path: reviewctl/run_20260204_887d6adc/reports/reviewer_code-reviewer.md
  agent: code-reviewer
- title: Report of silent-failure-hunter
  path: reviewctl/run_20260204_887d6adc/reports/reviewer_silent-failure-hunter.md
  agent: silent-failure-hunter
details:
- label: Base branch
  text: main
diagnostics:
- level: warning
  code: missing-section
  message: 'Missing recommended section: Test Plan'
  path: reviewctl/run_20260204_887d6adc/reports/reviewer_silent-failure-hunter.md
  agent: silent-failure-hunter
  recorded: true
  root: docs/reviews
- level: warning
  code: missing-section
  message: 'Missing recommended section: Confidence'
  path: reviewctl/run_20260204_887d6adc/reports/reviewer_silent-failure-hunter.md
  agent: silent-failure-hunter
  recorded: true
  root: docs/reviews
