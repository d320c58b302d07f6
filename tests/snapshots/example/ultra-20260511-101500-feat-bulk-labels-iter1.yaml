id: ultra-review-ff9272bd9b64
source: ultra-review
root: docs/reviews
path: ultra/20260511-101500-feat-bulk-labels-iter1
url: runs/ultra-review-ff9272bd9b64/index.html
title: feat/bulk-labels
review: feat/bulk-labels
date: '2026-05-11T10:22:00Z'
verdict: comment
verdict_basis:
  stated: COMMENT
  stated_by: the coordinator
  computed: comment
  reasons:
  - 'Ultra Review''s rule gives COMMENT: 2 P1 findings are open, and no P0.'
  - 'The review is not whole: review-tests gave no usable result.'
stated_id: 20260511-101500-feat-bulk-labels-iter1
round: 1
mode: all
branch: feat/bulk-labels
declared_counts:
  critical: 0
  high: 2
  medium: 2
  low: 1
agents:
- name: review-code
  state: complete
  stated_verdict: COMMENT
  duration_seconds: 93.429
  scope:
  - src/bulk.py
  details:
  - label: Total lines analyzed
    text: '61'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '12'
- name: review-errors
  state: complete
  stated_verdict: COMMENT
  duration_seconds: 86.721
  scope:
  - src/bulk.py
  details:
  - label: Total lines analyzed
    text: '61'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '8'
- name: review-types
  state: complete
  stated_verdict: APPROVE
  duration_seconds: 83.494
  scope:
  - src/bulk.py
  details:
  - label: Total lines analyzed
    text: '61'
  - label: Diff only
    text: 'true'
  - label: Turns used
    text: '8'
- name: review-tests
  state: failed
- name: review-coordinator
  state: complete
  role: coordinator
findings:
- id: f-74133cd970a3d4
  title: A batch can spend more than the account holds
  severity: high
  stated_severity: P1
  stated_id: review-code-001
  agents:
  - review-code
  locations:
  - path: src/bulk.py
    line: 14
  origin:
    path: ultra/20260511-101500-feat-bulk-labels-iter1/SUMMARY.json
  category: code-quality
  confidence: 88
  description: The balance is checked for single labels only. A batch goes on buying after it reaches zero.
  suggestion: Reserve the quoted total before the first purchase.
  snippets:
  - code: 'def buy_all(carrier, shipments):'
    path: src/bulk.py
    line: 14
  candidates:
  - c1-1
- id: f-424844781d55c3
  title: One failed row discards the labels already paid for
  severity: high
  stated_severity: P1
  stated_id: review-errors-001
  agents:
  - review-errors
  locations:
  - path: src/bulk.py
    line: 15
  origin:
    path: ultra/20260511-101500-feat-bulk-labels-iter1/SUMMARY.json
  category: error-handling
  confidence: 91
  description: '`buy_all` saves only after the last purchase. If row 400 fails, 399 labels are paid for and never
    stored.'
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
  - c2-1
- id: f-908d88432d1d9c
  title: Customer references can run as formulas in the result file
  severity: medium
  stated_severity: P2
  stated_id: review-code-002
  agents:
  - review-code
  locations:
  - path: src/bulk.py
    line: 24
  origin:
    path: ultra/20260511-101500-feat-bulk-labels-iter1/SUMMARY.json
  category: security
  confidence: 84
  description: A reference that starts with `=` is written to the result CSV as it is.
  suggestion: Prefix cells that start with `=`, `+`, `-` or `@` with an apostrophe.
  snippets:
  - code: writer.writerow([shipment.reference, label["tracking_number"]])
    path: src/bulk.py
    line: 24
  candidates:
  - c1-2
- id: f-00728a78b0a139
  title: Spreadsheet exports fail on their byte order mark
  severity: medium
  stated_severity: P2
  stated_id: review-code-003
  agents:
  - review-code
  locations:
  - path: src/bulk.py
    line: 10
  origin:
    path: ultra/20260511-101500-feat-bulk-labels-iter1/SUMMARY.json
  category: code-quality
  confidence: 82
  description: The mark becomes part of the first column's name, so every row seems to lack a recipient.
  suggestion: Decode with `utf-8-sig`.
  snippets:
  - code: text = upload.read().decode()
    path: src/bulk.py
    line: 10
  candidates:
  - c1-3
- id: f-263c13a6b6b74a
  title: Batch result is an untyped dict whose ok is always true
  severity: low
  stated_severity: P3
  stated_id: review-types-001
  agents:
  - review-types
  locations:
  - path: src/bulk.py
    line: 17
  origin:
    path: ultra/20260511-101500-feat-bulk-labels-iter1/SUMMARY.json
  category: type-design
  confidence: 78
  description: Callers cannot tell from the result dict which rows were bought.
  suggestion: Return a `BatchResult` with `bought` and `failed` lists.
  snippets:
  - code: 'return {"ok": True, "n": len(labels)}'
    path: src/bulk.py
    line: 17
  candidates:
  - c3-1
candidates:
- id: c1-1
  title: A batch can spend more than the account holds
  severity: high
  stated_severity: P1
  stated_id: review-code-001
  agents:
  - review-code
  locations:
  - path: src/bulk.py
    line: 14
  origin:
    path: ultra/20260511-101500-feat-bulk-labels-iter1/review-code.json
  category: code-quality
  confidence: 88
  description: The balance is checked for single labels only. A batch goes on buying after it reaches zero.
  suggestion: Reserve the quoted total before the first purchase.
  snippets:
  - code: 'def buy_all(carrier, shipments):'
    path: src/bulk.py
    line: 14
- id: c1-2
  title: Customer references can run as formulas in the result file
  severity: medium
  stated_severity: P2
  stated_id: review-code-002
  agents:
  - review-code
  locations:
  - path: src/bulk.py
    line: 24
  origin:
    path: ultra/20260511-101500-feat-bulk-labels-iter1/review-code.json
  category: security
  confidence: 84
  description: A reference that starts with `=` is written to the result CSV as it is.
  suggestion: Prefix cells that start with `=`, `+`, `-` or `@` with an apostrophe.
  snippets:
  - code: writer.writerow([shipment.reference, label["tracking_number"]])
    path: src/bulk.py
    line: 24
- id: c1-3
  title: Spreadsheet exports fail on their byte order mark
  severity: medium
  stated_severity: P2
  stated_id: review-code-003
  agents:
  - review-code
  locations:
  - path: src/bulk.py
    line: 10
  origin:
    path: ultra/20260511-101500-feat-bulk-labels-iter1/review-code.json
  category: code-quality
  confidence: 82
  description: The mark becomes part of the first column's name, so every row seems to lack a recipient.
  suggestion: Decode with `utf-8-sig`.
  snippets:
  - code: text = upload.read().decode()
    path: src/bulk.py
    line: 10
- id: c2-1
  title: One failed row discards the labels already paid for
  severity: high
  stated_severity: P1
  stated_id: review-errors-001
  agents:
  - review-errors
  locations:
  - path: src/bulk.py
    line: 15
  origin:
    path: ultra/20260511-101500-feat-bulk-labels-iter1/review-errors.json
  category: error-handling
  confidence: 91
  description: '`buy_all` saves only after the last purchase. If row 400 fails, 399 labels are paid for and never
    stored.'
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
  title: Batch result is an untyped dict whose ok is always true
  severity: low
  stated_severity: P3
  stated_id: review-types-001
  agents:
  - review-types
  locations:
  - path: src/bulk.py
    line: 17
  origin:
    path: ultra/20260511-101500-feat-bulk-labels-iter1/review-types.json
  category: type-design
  confidence: 78
  description: Callers cannot tell from the result dict which rows were bought.
  suggestion: Return a `BatchResult` with `bought` and `failed` lists.
  snippets:
  - code: 'return {"ok": True, "n": len(labels)}'
    path: src/bulk.py
    line: 17
praise:
- text: Bulk purchase reuses `buy_label`, so it is idempotent from the start.
  agent: review-code
reports:
- title: Coordinator's summary
  path: ultra/20260511-101500-feat-bulk-labels-iter1/SUMMARY.md
  agent: review-coordinator
details:
- label: Deduplicated from
  text: '5'
diagnostics:
- level: warning
  code: agent-failed
  message: The summary lists it as failed, so its part of the review is missing.
  path: ultra/20260511-101500-feat-bulk-labels-iter1/SUMMARY.json
  agent: review-tests
  recorded: true
  root: docs/reviews
