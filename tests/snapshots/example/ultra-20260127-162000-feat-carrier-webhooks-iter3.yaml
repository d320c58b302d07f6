id: ultra-review-9abb0bb958e4
source: ultra-review
root: docs/reviews
path: ultra/20260127-162000-feat-carrier-webhooks-iter3
url: runs/ultra-review-9abb0bb958e4/index.html
title: feat/carrier-webhooks, iteration 3
review: feat/carrier-webhooks
date: '2026-01-27T16:27:00Z'
verdict: approve
verdict_basis:
  stated: APPROVE
  stated_by: the coordinator
  computed: approve
  reasons:
  - 'Ultra Review''s rule gives APPROVE: no P0 or P1 finding is open.'
stated_id: 20260127-162000-feat-carrier-webhooks-iter3
parent: 20260121-104000-feat-carrier-webhooks-iter2
round: 3
mode: all
branch: feat/carrier-webhooks
declared_counts:
  critical: 0
  high: 0
  medium: 1
  low: 0
agents:
- name: review-code
  state: complete
  stated_verdict: APPROVE
  duration_seconds: 116.661
  scope:
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '61'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '8'
- name: review-comments
  state: complete
  stated_verdict: APPROVE
  duration_seconds: 137.238
  scope:
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '61'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '6'
- name: review-errors
  state: complete
  stated_verdict: APPROVE
  duration_seconds: 74.461
  scope:
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '61'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '6'
- name: review-tests
  state: complete
  stated_verdict: APPROVE
  duration_seconds: 132.073
  scope:
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '61'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '6'
- name: review-coordinator
  state: complete
  role: coordinator
findings:
- id: f-f644bedcdb41f8
  title: Parcel status follows arrival order, not event time
  severity: medium
  stated_severity: P2
  stated_id: review-code-001
  agents:
  - review-code
  locations:
  - path: src/webhooks.py
    line: 26
  origin:
    path: ultra/20260127-162000-feat-carrier-webhooks-iter3/SUMMARY.json
  category: code-quality
  confidence: 85
  description: A late event overwrites a newer status in `apply_event`, and a delivered parcel shows as in transit.
  suggestion: Keep the time of the last applied event on the parcel, and ignore events that are older.
  snippets:
  - code: |-
      parcel = store.parcel(event["tracking_number"])
      parcel.status = event["status"]
    path: src/webhooks.py
    line: 26
  candidates:
  - c1-1
candidates:
- id: c1-1
  title: Parcel status follows arrival order, not event time
  severity: medium
  stated_severity: P2
  stated_id: review-code-001
  agents:
  - review-code
  locations:
  - path: src/webhooks.py
    line: 26
  origin:
    path: ultra/20260127-162000-feat-carrier-webhooks-iter3/review-code.json
  category: code-quality
  confidence: 85
  description: A late event overwrites a newer status in `apply_event`, and a delivered parcel shows as in transit.
  suggestion: Keep the time of the last applied event on the parcel, and ignore events that are older.
  snippets:
  - code: |-
      parcel = store.parcel(event["tracking_number"])
      parcel.status = event["status"]
    path: src/webhooks.py
    line: 26
praise:
- text: Event ids have a unique index, so a redelivery is harmless.
  agent: review-code
reports:
- title: Coordinator's summary
  path: ultra/20260127-162000-feat-carrier-webhooks-iter3/SUMMARY.md
  agent: review-coordinator
details:
- label: Deduplicated from
  text: '1'
