id: ultra-review-7eadda32dd4b
source: ultra-review
root: docs/reviews
path: ultra/20260514-153000-feat-bulk-labels-iter2
url: runs/ultra-review-7eadda32dd4b/index.html
title: feat/bulk-labels, iteration 2
review: feat/bulk-labels
date: '2026-05-14T15:37:00Z'
verdict: request_changes
verdict_basis:
  stated: REQUEST_CHANGES
  stated_by: the coordinator
  computed: request_changes
  reasons:
  - 'Ultra Review''s rule gives REQUEST_CHANGES: 1 P0 finding is open.'
stated_id: 20260514-153000-feat-bulk-labels-iter2
parent: 20260511-101500-feat-bulk-labels-iter1
round: 2
mode: all
branch: feat/bulk-labels
declared_counts:
  critical: 1
  high: 2
  medium: 3
  low: 1
agents:
- name: review-code
  state: complete
  stated_verdict: REQUEST_CHANGES
  duration_seconds: 83.963
  scope:
  - src/bulk.py
  - src/labels.py
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '183'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '14'
- name: review-errors
  state: complete
  stated_verdict: REQUEST_CHANGES
  duration_seconds: 147.625
  scope:
  - src/bulk.py
  - src/labels.py
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '183'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '12'
- name: review-tests
  state: complete
  stated_verdict: APPROVE
  duration_seconds: 94.143
  scope:
  - src/bulk.py
  - src/labels.py
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '183'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '8'
- name: review-types
  state: complete
  stated_verdict: APPROVE
  duration_seconds: 61.187
  scope:
  - src/bulk.py
  - src/labels.py
  - src/webhooks.py
  details:
  - label: Total lines analyzed
    text: '183'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '8'
- name: review-coordinator
  state: complete
  role: coordinator
findings:
- id: f-79432f7e9a79a4
  title: Unsigned webhooks pass the signature check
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
    path: ultra/20260514-153000-feat-bulk-labels-iter2/SUMMARY.json
  category: security
  confidence: 92
  description: To let the sandbox carrier post bulk events, `verify` again returns `True` when the `X-Carrier-Signature`
    header is missing. The shortcut applies to every carrier, so anyone can mark a parcel as delivered.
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
  - c2-1
- id: f-ff0cf3dddc2660
  title: Paid labels are lost when a later row fails
  severity: high
  stated_severity: P1
  stated_id: review-code-002
  agents:
  - review-code
  - review-errors
  locations:
  - path: src/bulk.py
    line: 15
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/SUMMARY.json
  category: error-handling
  confidence: 89
  description: '`buy_all` still saves the labels only after the last purchase, so one failed row loses every label
    paid for before it.'
  suggestion: |-
    Save each label as soon as it is bought, and report the rows that failed:

    ```python
    for shipment in shipments:
        try:
            store.save_label(account, buy_label(carrier, shipment))
        except ConnectionError as error:
            failed[shipment.id] = str(error)
    ```
  snippets:
  - code: |-
      labels = [buy_label(carrier, shipment) for shipment in shipments]
      store.save_labels(account, labels)
    path: src/bulk.py
    line: 15
  candidates:
  - c1-2
  - c2-3
- id: f-95bc4c50f209de
  title: Carrier request lost its timeout in the move to a shared session
  severity: high
  stated_severity: P1
  stated_id: review-errors-002
  agents:
  - review-errors
  locations:
  - path: src/labels.py
    line: 13
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/SUMMARY.json
  category: error-handling
  confidence: 88
  description: The old client set a timeout and the shared `session` does not. One stalled carrier call in `buy_label`
    now holds a worker, and the whole batch, for ever.
  suggestion: Pass `timeout=(3, 20)` to `session.post`, and treat a timeout as a failed attempt.
  snippets:
  - code: response = carrier.session.post("/labels", json=shipment.payload(), headers=headers)
    path: src/labels.py
    line: 13
  candidates:
  - c2-2
- id: f-a3e5029000258f
  title: Upload is read into memory with no size limit
  severity: medium
  stated_severity: P2
  stated_id: review-code-003
  agents:
  - review-code
  locations:
  - path: src/bulk.py
    line: 10
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/SUMMARY.json
  category: performance
  confidence: 86
  description: '`import_rows` holds the bytes, the text and every row of the upload at once, and nothing limits
    its size.'
  suggestion: Refuse uploads of more than 5,000 rows, and read the file as a stream.
  snippets:
  - code: rows = list(csv.DictReader(upload.read().decode("utf-8-sig").splitlines()))
    path: src/bulk.py
    line: 10
  candidates:
  - c1-3
- id: f-75104b502ff3e5
  title: Fixed retry delay hammers a failing carrier
  severity: medium
  stated_severity: P2
  stated_id: review-code-004
  agents:
  - review-code
  locations:
  - path: src/labels.py
    line: 16
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/SUMMARY.json
  category: performance
  confidence: 84
  description: With a fixed one-second delay and no backoff, a batch of 500 labels sends 2,500 retries to a carrier
    that is already failing.
  suggestion: Double the delay after each attempt, add jitter, and honour `Retry-After`.
  snippets:
  - code: time.sleep(1)
    path: src/labels.py
    line: 16
  candidates:
  - c1-4
- id: f-8f6b88ac2e048f
  title: No test has a carrier fail in the middle of a batch
  severity: medium
  stated_severity: P2
  stated_id: review-tests-001
  agents:
  - review-tests
  locations:
  - path: src/bulk.py
    line: 14
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/SUMMARY.json
  category: test-quality
  confidence: 85
  description: The fake carrier in the bulk tests always succeeds, so the tests cover none of the retry code.
  suggestion: Add a fake carrier that fails on the third call, and assert that two labels are stored.
  snippets:
  - code: 'def buy_all(carrier, shipments, account):'
    path: src/bulk.py
    line: 14
  candidates:
  - c3-1
- id: f-3959b7d9a4b808
  title: buy_all returns an untyped dict with a constant ok
  severity: low
  stated_severity: P3
  stated_id: review-types-001
  agents:
  - review-types
  locations:
  - path: src/bulk.py
    line: 17
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/SUMMARY.json
  category: type-design
  confidence: 77
  description: '`ok` is always true, and `n` does not say which rows were bought.'
  suggestion: Return a `BatchResult` with `bought` and `failed` lists.
  snippets:
  - code: 'return {"ok": True, "n": len(labels)}'
    path: src/bulk.py
    line: 17
  candidates:
  - c4-1
candidates:
- id: c1-1
  title: Unsigned webhooks pass the signature check
  severity: critical
  stated_severity: P0
  stated_id: review-code-001
  agents:
  - review-code
  locations:
  - path: src/webhooks.py
    line: 9
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/review-code.json
  category: security
  confidence: 92
  description: To let the sandbox carrier post bulk events, `verify` again returns `True` when the `X-Carrier-Signature`
    header is missing. The shortcut applies to every carrier, so anyone can mark a parcel as delivered.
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
  title: Paid labels are lost when a later row fails
  severity: high
  stated_severity: P1
  stated_id: review-code-002
  agents:
  - review-code
  locations:
  - path: src/bulk.py
    line: 15
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/review-code.json
  category: error-handling
  confidence: 89
  description: '`buy_all` still saves the labels only after the last purchase, so one failed row loses every label
    paid for before it.'
  suggestion: |-
    Save each label as soon as it is bought, and report the rows that failed:

    ```python
    for shipment in shipments:
        try:
            store.save_label(account, buy_label(carrier, shipment))
        except ConnectionError as error:
            failed[shipment.id] = str(error)
    ```
  snippets:
  - code: |-
      labels = [buy_label(carrier, shipment) for shipment in shipments]
      store.save_labels(account, labels)
    path: src/bulk.py
    line: 15
- id: c1-3
  title: Upload is read into memory with no size limit
  severity: medium
  stated_severity: P2
  stated_id: review-code-003
  agents:
  - review-code
  locations:
  - path: src/bulk.py
    line: 10
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/review-code.json
  category: performance
  confidence: 86
  description: '`import_rows` holds the bytes, the text and every row of the upload at once, and nothing limits
    its size.'
  suggestion: Refuse uploads of more than 5,000 rows, and read the file as a stream.
  snippets:
  - code: rows = list(csv.DictReader(upload.read().decode("utf-8-sig").splitlines()))
    path: src/bulk.py
    line: 10
- id: c1-4
  title: Fixed retry delay hammers a failing carrier
  severity: medium
  stated_severity: P2
  stated_id: review-code-004
  agents:
  - review-code
  locations:
  - path: src/labels.py
    line: 16
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/review-code.json
  category: performance
  confidence: 84
  description: With a fixed one-second delay and no backoff, a batch of 500 labels sends 2,500 retries to a carrier
    that is already failing.
  suggestion: Double the delay after each attempt, add jitter, and honour `Retry-After`.
  snippets:
  - code: time.sleep(1)
    path: src/labels.py
    line: 16
- id: c2-1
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
    path: ultra/20260514-153000-feat-bulk-labels-iter2/review-errors.json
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
- id: c2-2
  title: Carrier request lost its timeout in the move to a shared session
  severity: high
  stated_severity: P1
  stated_id: review-errors-002
  agents:
  - review-errors
  locations:
  - path: src/labels.py
    line: 13
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/review-errors.json
  category: error-handling
  confidence: 88
  description: The old client set a timeout and the shared `session` does not. One stalled carrier call in `buy_label`
    now holds a worker, and the whole batch, for ever.
  suggestion: Pass `timeout=(3, 20)` to `session.post`, and treat a timeout as a failed attempt.
  snippets:
  - code: response = carrier.session.post("/labels", json=shipment.payload(), headers=headers)
    path: src/labels.py
    line: 13
- id: c2-3
  title: An error in one purchase drops the whole batch
  severity: high
  stated_severity: P1
  stated_id: review-errors-003
  agents:
  - review-errors
  locations:
  - path: src/bulk.py
    line: 15
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/review-errors.json
  category: error-handling
  confidence: 91
  description: An exception inside the list comprehension in `buy_all` skips `save_labels`, though the earlier labels
    were paid for.
  suggestion: |-
    Save each label as soon as it is bought, and report the rows that failed:

    ```python
    for shipment in shipments:
        try:
            store.save_label(account, buy_label(carrier, shipment))
        except ConnectionError as error:
            failed[shipment.id] = str(error)
    ```
  snippets:
  - code: |-
      labels = [buy_label(carrier, shipment) for shipment in shipments]
      store.save_labels(account, labels)
    path: src/bulk.py
    line: 15
- id: c3-1
  title: No test has a carrier fail in the middle of a batch
  severity: medium
  stated_severity: P2
  stated_id: review-tests-001
  agents:
  - review-tests
  locations:
  - path: src/bulk.py
    line: 14
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/review-tests.json
  category: test-quality
  confidence: 85
  description: The fake carrier in the bulk tests always succeeds, so the tests cover none of the retry code.
  suggestion: Add a fake carrier that fails on the third call, and assert that two labels are stored.
  snippets:
  - code: 'def buy_all(carrier, shipments, account):'
    path: src/bulk.py
    line: 14
- id: c4-1
  title: buy_all returns an untyped dict with a constant ok
  severity: low
  stated_severity: P3
  stated_id: review-types-001
  agents:
  - review-types
  locations:
  - path: src/bulk.py
    line: 17
  origin:
    path: ultra/20260514-153000-feat-bulk-labels-iter2/review-types.json
  category: type-design
  confidence: 77
  description: '`ok` is always true, and `n` does not say which rows were bought.'
  suggestion: Return a `BatchResult` with `bought` and `failed` lists.
  snippets:
  - code: 'return {"ok": True, "n": len(labels)}'
    path: src/bulk.py
    line: 17
praise:
- text: The balance is now reserved before the first purchase.
  agent: review-code
reports:
- title: Coordinator's summary
  path: ultra/20260514-153000-feat-bulk-labels-iter2/SUMMARY.md
  agent: review-coordinator
details:
- label: Deduplicated from
  text: '9'
