id: ultra-review-230235a2f16b
source: ultra-review
root: docs/reviews
path: ultra/20260121-104000-feat-carrier-webhooks-iter2
url: runs/ultra-review-230235a2f16b/index.html
title: feat/carrier-webhooks, iteration 2 (recheck)
review: feat/carrier-webhooks
date: '2026-01-21T10:47:00Z'
verdict: comment
verdict_basis:
  stated: COMMENT
  stated_by: the coordinator
  computed: comment
  reasons:
  - 'Ultra Review''s rule gives COMMENT: 1 P1 finding is open, and no P0.'
stated_id: 20260121-104000-feat-carrier-webhooks-iter2
parent: 20260120-140500-feat-carrier-webhooks-iter1
round: 2
mode: recheck
partial: true
branch: feat/carrier-webhooks
declared_counts:
  critical: 0
  high: 1
  medium: 1
  low: 0
agents:
- name: review-code
  state: complete
  stated_verdict: COMMENT
  duration_seconds: 61.7
  scope:
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '61'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '10'
- name: review-coordinator
  state: complete
  role: coordinator
findings:
- id: f-f9910a499517ca
  title: Duplicate events are still applied on redelivery
  severity: high
  stated_severity: P1
  stated_id: review-code-001
  agents:
  - review-code
  locations:
  - path: src/webhooks.py
    line: 20
  origin:
    path: ultra/20260121-104000-feat-carrier-webhooks-iter2/SUMMARY.json
  category: code-quality
  confidence: 89
  description: '`receive` still keeps no record of event ids, so a redelivered event sends its email again.'
  suggestion: Store each event id under a unique index, and skip the ones already seen.
  snippets:
  - code: |-
      for event in request.json["events"]:
          apply_event(event)
    path: src/webhooks.py
    line: 20
  candidates:
  - c1-1
- id: f-7cf6938060065e
  title: Out-of-order events overwrite a newer parcel status
  severity: medium
  stated_severity: P2
  stated_id: review-code-002
  agents:
  - review-code
  locations:
  - path: src/webhooks.py
    line: 26
  origin:
    path: ultra/20260121-104000-feat-carrier-webhooks-iter2/SUMMARY.json
  category: code-quality
  confidence: 84
  description: '`apply_event` does not compare event times, so a late "in transit" replaces "delivered".'
  suggestion: Keep the time of the last applied event on the parcel, and ignore events that are older.
  snippets:
  - code: |-
      parcel = store.parcel(event["tracking_number"])
      parcel.status = event["status"]
    path: src/webhooks.py
    line: 26
  candidates:
  - c1-2
candidates:
- id: c1-1
  title: Duplicate events are still applied on redelivery
  severity: high
  stated_severity: P1
  stated_id: review-code-001
  agents:
  - review-code
  locations:
  - path: src/webhooks.py
    line: 20
  origin:
    path: ultra/20260121-104000-feat-carrier-webhooks-iter2/review-code.json
  category: code-quality
  confidence: 89
  description: '`receive` still keeps no record of event ids, so a redelivered event sends its email again.'
  suggestion: Store each event id under a unique index, and skip the ones already seen.
  snippets:
  - code: |-
      for event in request.json["events"]:
          apply_event(event)
    path: src/webhooks.py
    line: 20
- id: c1-2
  title: Out-of-order events overwrite a newer parcel status
  severity: medium
  stated_severity: P2
  stated_id: review-code-002
  agents:
  - review-code
  locations:
  - path: src/webhooks.py
    line: 26
  origin:
    path: ultra/20260121-104000-feat-carrier-webhooks-iter2/review-code.json
  category: code-quality
  confidence: 84
  description: '`apply_event` does not compare event times, so a late "in transit" replaces "delivered".'
  suggestion: Keep the time of the last applied event on the parcel, and ignore events that are older.
  snippets:
  - code: |-
      parcel = store.parcel(event["tracking_number"])
      parcel.status = event["status"]
    path: src/webhooks.py
    line: 26
resolutions:
- subject:
    stated_id: review-code-001
    title: Webhook without a signature header is accepted
  outcome: fixed
  note: '`verify` now returns `False` without the header.'
- subject:
    stated_id: review-errors-002
    title: Database errors are swallowed and the event is lost
  outcome: fixed
  note: The `except` is gone, and a failed save answers 500.
praise:
- text: The new test posts an unsigned event and expects 401.
  agent: review-code
reports:
- title: Coordinator's summary
  path: ultra/20260121-104000-feat-carrier-webhooks-iter2/SUMMARY.md
  agent: review-coordinator
details:
- label: Deduplicated from
  text: '2'
