id: ultra-review-6c8aa22f326b
source: ultra-review
root: docs/reviews
path: ultra/20260120-140500-feat-carrier-webhooks-iter1
url: runs/ultra-review-6c8aa22f326b/index.html
title: feat/carrier-webhooks
review: feat/carrier-webhooks
date: '2026-01-20T14:12:00Z'
verdict: request_changes
verdict_basis:
  stated: REQUEST_CHANGES
  stated_by: the coordinator
  computed: request_changes
  reasons:
  - 'Ultra Review''s rule gives REQUEST_CHANGES: 1 P0 finding is open.'
stated_id: 20260120-140500-feat-carrier-webhooks-iter1
round: 1
mode: all
branch: feat/carrier-webhooks
declared_counts:
  critical: 1
  high: 2
  medium: 2
  low: 1
agents:
- name: review-code
  state: complete
  stated_verdict: REQUEST_CHANGES
  duration_seconds: 114.493
  scope:
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '61'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '12'
- name: review-comments
  state: complete
  stated_verdict: APPROVE
  duration_seconds: 135.967
  scope:
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '61'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '8'
- name: review-errors
  state: complete
  stated_verdict: REQUEST_CHANGES
  duration_seconds: 120.486
  scope:
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '61'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '10'
- name: review-tests
  state: complete
  stated_verdict: APPROVE
  duration_seconds: 88.233
  scope:
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '61'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '8'
- name: review-coordinator
  state: complete
  role: coordinator
findings:
- id: f-6839a651d0da13
  title: Webhook without a signature header is accepted
  severity: critical
  stated_severity: P0
  stated_id: review-code-001
  agents:
  - review-code
  - review-errors
  locations:
  - path: src/webhooks.py
    line: 9
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/SUMMARY.json
  category: security
  confidence: 93
  description: '`verify` returns `True` when `X-Carrier-Signature` is absent. Anyone who knows the URL can mark
    a parcel as delivered or lost by leaving the header out.'
  suggestion: Return `False` when the header is missing, and give the sandbox carrier a secret of its own. Add a
    test that posts an unsigned event and expects 401.
  snippets:
  - code: |-
      signature = request.headers.get("X-Carrier-Signature")
      if not signature:
          return True
    path: src/webhooks.py
    line: 9
  candidates:
  - c1-1
  - c3-1
- id: f-9024c36682fe69
  title: Redelivered events are applied twice
  severity: high
  stated_severity: P1
  stated_id: review-code-002
  agents:
  - review-code
  locations:
  - path: src/webhooks.py
    line: 20
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/SUMMARY.json
  category: code-quality
  confidence: 89
  description: Carriers redeliver an event until they get a 2xx. `receive` keeps no record of event ids, so the
    recipient gets a second "out for delivery" email.
  suggestion: Store each event id under a unique index, and skip the ones already seen.
  snippets:
  - code: |-
      for event in request.json["events"]:
          apply_event(event)
    path: src/webhooks.py
    line: 20
  candidates:
  - c1-2
- id: f-99702c22e8ef76
  title: Database errors are swallowed and the event is lost
  severity: high
  stated_severity: P1
  stated_id: review-errors-002
  agents:
  - review-errors
  locations:
  - path: src/webhooks.py
    line: 27
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/SUMMARY.json
  category: error-handling
  confidence: 89
  description: When `parcel.save()` fails the handler still answers 204. The carrier takes that as receipt and never
    resends the event.
  suggestion: Let the error reach the handler, so that the carrier gets a 500 and sends the event again.
  snippets:
  - code: |-
      try:
          parcel.save()
      except Exception:
          pass
    path: src/webhooks.py
    line: 27
  candidates:
  - c3-2
- id: f-cb3956f1d24fee
  title: A late event can move a delivered parcel back to in transit
  severity: medium
  stated_severity: P2
  stated_id: review-code-003
  agents:
  - review-code
  locations:
  - path: src/webhooks.py
    line: 26
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/SUMMARY.json
  category: code-quality
  confidence: 86
  description: Events arrive out of order, and `apply_event` overwrites the status without comparing their times.
  suggestion: Keep the time of the last applied event on the parcel, and ignore events that are older.
  snippets:
  - code: |-
      parcel = store.parcel(event["tracking_number"])
      parcel.status = event["status"]
    path: src/webhooks.py
    line: 26
  candidates:
  - c1-3
- id: f-173861c791d902
  title: Only the successful webhook path has a test
  severity: medium
  stated_severity: P2
  stated_id: review-tests-001
  agents:
  - review-tests
  locations:
  - path: src/webhooks.py
    line: 16
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/SUMMARY.json
  category: test-quality
  confidence: 84
  description: No test of `receive` expects a 401 or names a parcel that does not exist.
  suggestion: Add cases for a wrong signature and for an unknown tracking number.
  snippets:
  - code: 'def receive(request, carrier):'
    path: src/webhooks.py
    line: 16
  candidates:
  - c4-1
- id: f-72bf6714ae0f45
  title: Comment names the wrong digest
  severity: low
  stated_severity: P3
  stated_id: review-comments-001
  agents:
  - review-comments
  locations:
  - path: src/webhooks.py
    line: 8
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/SUMMARY.json
  category: comments
  confidence: 78
  description: The comment says SHA-1, and the code below it uses SHA-256.
  suggestion: Delete the comment; the code names the digest.
  snippets:
  - code: '# Carriers sign the body with SHA-1.'
    path: src/webhooks.py
    line: 8
  candidates:
  - c2-1
candidates:
- id: c1-1
  title: Webhook without a signature header is accepted
  severity: critical
  stated_severity: P0
  stated_id: review-code-001
  agents:
  - review-code
  locations:
  - path: src/webhooks.py
    line: 9
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/review-code.json
  category: security
  confidence: 93
  description: '`verify` returns `True` when `X-Carrier-Signature` is absent. Anyone who knows the URL can mark
    a parcel as delivered or lost by leaving the header out.'
  suggestion: Return `False` when the header is missing, and give the sandbox carrier a secret of its own. Add a
    test that posts an unsigned event and expects 401.
  snippets:
  - code: |-
      signature = request.headers.get("X-Carrier-Signature")
      if not signature:
          return True
    path: src/webhooks.py
    line: 9
- id: c1-2
  title: Redelivered events are applied twice
  severity: high
  stated_severity: P1
  stated_id: review-code-002
  agents:
  - review-code
  locations:
  - path: src/webhooks.py
    line: 20
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/review-code.json
  category: code-quality
  confidence: 89
  description: Carriers redeliver an event until they get a 2xx. `receive` keeps no record of event ids, so the
    recipient gets a second "out for delivery" email.
  suggestion: Store each event id under a unique index, and skip the ones already seen.
  snippets:
  - code: |-
      for event in request.json["events"]:
          apply_event(event)
    path: src/webhooks.py
    line: 20
- id: c1-3
  title: A late event can move a delivered parcel back to in transit
  severity: medium
  stated_severity: P2
  stated_id: review-code-003
  agents:
  - review-code
  locations:
  - path: src/webhooks.py
    line: 26
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/review-code.json
  category: code-quality
  confidence: 86
  description: Events arrive out of order, and `apply_event` overwrites the status without comparing their times.
  suggestion: Keep the time of the last applied event on the parcel, and ignore events that are older.
  snippets:
  - code: |-
      parcel = store.parcel(event["tracking_number"])
      parcel.status = event["status"]
    path: src/webhooks.py
    line: 26
- id: c2-1
  title: Comment names the wrong digest
  severity: low
  stated_severity: P3
  stated_id: review-comments-001
  agents:
  - review-comments
  locations:
  - path: src/webhooks.py
    line: 8
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/review-comments.json
  category: comments
  confidence: 78
  description: The comment says SHA-1, and the code below it uses SHA-256.
  suggestion: Delete the comment; the code names the digest.
  snippets:
  - code: '# Carriers sign the body with SHA-1.'
    path: src/webhooks.py
    line: 8
- id: c3-1
  title: A missing signature is treated as a valid one
  severity: critical
  stated_severity: P0
  stated_id: review-errors-001
  agents:
  - review-errors
  locations:
  - path: src/webhooks.py
    line: 9
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/review-errors.json
  category: security
  confidence: 95
  description: The early `return True` in `verify` turns an absent `X-Carrier-Signature` header into success, and
    nothing is logged.
  suggestion: Return `False` when the header is missing, and give the sandbox carrier a secret of its own. Add a
    test that posts an unsigned event and expects 401.
  snippets:
  - code: |-
      signature = request.headers.get("X-Carrier-Signature")
      if not signature:
          return True
    path: src/webhooks.py
    line: 9
- id: c3-2
  title: Database errors are swallowed and the event is lost
  severity: high
  stated_severity: P1
  stated_id: review-errors-002
  agents:
  - review-errors
  locations:
  - path: src/webhooks.py
    line: 27
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/review-errors.json
  category: error-handling
  confidence: 89
  description: When `parcel.save()` fails the handler still answers 204. The carrier takes that as receipt and never
    resends the event.
  suggestion: Let the error reach the handler, so that the carrier gets a 500 and sends the event again.
  snippets:
  - code: |-
      try:
          parcel.save()
      except Exception:
          pass
    path: src/webhooks.py
    line: 27
- id: c4-1
  title: Only the successful webhook path has a test
  severity: medium
  stated_severity: P2
  stated_id: review-tests-001
  agents:
  - review-tests
  locations:
  - path: src/webhooks.py
    line: 16
  origin:
    path: ultra/20260120-140500-feat-carrier-webhooks-iter1/review-tests.json
  category: test-quality
  confidence: 84
  description: No test of `receive` expects a 401 or names a parcel that does not exist.
  suggestion: Add cases for a wrong signature and for an unknown tracking number.
  snippets:
  - code: 'def receive(request, carrier):'
    path: src/webhooks.py
    line: 16
praise:
- text: Signatures are compared in constant time.
  agent: review-code
reports:
- title: Coordinator's summary
  path: ultra/20260120-140500-feat-carrier-webhooks-iter1/SUMMARY.md
  agent: review-coordinator
details:
- label: Deduplicated from
  text: '7'
