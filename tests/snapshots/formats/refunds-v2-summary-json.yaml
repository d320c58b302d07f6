id: ultra-review-608986825a97
source: ultra-review
root: docs/reviews
path: refunds-v2
url: runs/ultra-review-608986825a97/index.html
title: refunds, iteration 2
review: refunds
date: '2026-08-01T10:00:00Z'
verdict: request_changes
verdict_basis:
  stated: REQUEST_CHANGES
  stated_by: the coordinator
  computed: request_changes
  reasons:
  - 'Ultra Review''s rule gives REQUEST_CHANGES: 1 P1 finding is open.'
  - By axis, spec fidelity is PASS and engineering standards is FAIL.
stated_id: refunds-v2
round: 2
mode: change
commit: 9f2c4e7a9f2c4e7a9f2c4e7a9f2c4e7a9f2c4e7a
agents:
- name: review-code
  state: complete
  scope:
  - shop/refunds.py
  details:
  - label: Axis
    text: engineering standards
  - label: Range
    text: main..HEAD
- name: review-spec
  state: complete
  scope:
  - shop/refunds.py
  details:
  - label: Axis
    text: spec fidelity
  - label: Range
    text: main..HEAD
- name: review-tests
  state: skipped
- name: review-coordinator
  state: complete
  role: coordinator
findings:
- id: f-9fb796c72729ce
  title: A second click refunds twice
  severity: high
  stated_severity: P1
  stated_id: review-code-001
  agents:
  - review-code
  locations:
  - path: shop/refunds.py
    line: 12
  origin:
    path: refunds-v2/SUMMARY.json
  category: correctness
  description: |-
    **Trigger:** Two requests arrive together.

    **Impact:** The customer is paid twice.

    **Evidence:** `refund()` takes no lock.
  suggestion: Lock the order row.
  details:
  - label: Axis
    text: engineering_standards
  candidates:
  - c1-1
candidates:
- id: c1-1
  title: A second click refunds twice
  severity: high
  stated_severity: P1
  stated_id: review-code-001
  agents:
  - review-code
  locations:
  - path: shop/refunds.py
    line: 12
  origin:
    path: refunds-v2/review-code.json
  category: correctness
  description: |-
    **Trigger:** Two requests arrive together.

    **Impact:** The customer is paid twice.

    **Evidence:** `refund()` takes no lock.
  suggestion: Lock the order row.
  details:
  - label: Axis
    text: engineering_standards
