id: f-543b552aefeafd
title: SQL injection in parcel search
severity: critical
state: gone
findings:
- f-543b552aefeafd
lead: f-543b552aefeafd
url: runs/refactorstack-8bebc37f2f59/index.html#f-543b552aefeafd
path: src/store.py
line: 41
category: security
agents:
- refactorstack
first_seen: '2026-01-12T09:30:00Z'
last_seen: '2026-01-12T09:30:00Z'
events:
- kind: reported
  state: open
  severity: critical
  date: '2026-01-12T09:30:00Z'
  run: refactorstack-8bebc37f2f59
  findings:
  - f-543b552aefeafd
  evidence: 0
- kind: gone
  state: gone
  severity: critical
  date: '2026-04-07T09:30:00Z'
  run: refactorstack-82313dbd2dbe
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-01-12T09:30:00Z'
  ref: refactorstack-8bebc37f2f59
  quote: SQL injection in parcel search
  url: runs/refactorstack-8bebc37f2f59/index.html#f-543b552aefeafd
- source: review
  says: fixed
  firm: true
  date: '2026-04-07T09:30:00Z'
  ref: refactorstack-82313dbd2dbe
  note: This later round looked at the same code, and did not report it again.
  url: runs/refactorstack-82313dbd2dbe/index.html
---
id: f-5f48c59a38c722
title: Prices are computed in floating point
severity: high
state: gone
findings:
- f-5f48c59a38c722
lead: f-5f48c59a38c722
url: runs/refactorstack-8bebc37f2f59/index.html#f-5f48c59a38c722
path: src/rates.py
line: 18
category: reliability
agents:
- refactorstack
first_seen: '2026-01-12T09:30:00Z'
last_seen: '2026-01-12T09:30:00Z'
events:
- kind: reported
  state: open
  severity: high
  date: '2026-01-12T09:30:00Z'
  run: refactorstack-8bebc37f2f59
  findings:
  - f-5f48c59a38c722
  evidence: 0
- kind: gone
  state: gone
  severity: high
  date: '2026-04-07T09:30:00Z'
  run: refactorstack-82313dbd2dbe
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-01-12T09:30:00Z'
  ref: refactorstack-8bebc37f2f59
  quote: Prices are computed in floating point
  url: runs/refactorstack-8bebc37f2f59/index.html#f-5f48c59a38c722
- source: review
  says: fixed
  firm: true
  date: '2026-04-07T09:30:00Z'
  ref: refactorstack-82313dbd2dbe
  note: This later round looked at the same code, and did not report it again.
  url: runs/refactorstack-82313dbd2dbe/index.html
---
id: f-b3174819f20e31
title: Carrier request lost its timeout in the move to a shared session
severity: high
state: open
outlook: confirmed
regressed: true
findings:
- f-b3174819f20e31
- f-0a78a3d82eb785
- f-95bc4c50f209de
lead: f-95bc4c50f209de
url: issues/f-b3174819f20e31/index.html
path: src/labels.py
line: 13
category: error-handling
agents:
- refactorstack
- review-errors
- silent-failure-hunter
first_seen: '2026-01-12T09:30:00Z'
last_seen: '2026-05-14T15:37:00Z'
events:
- kind: reported
  state: open
  severity: high
  date: '2026-01-12T09:30:00Z'
  run: refactorstack-8bebc37f2f59
  findings:
  - f-b3174819f20e31
  evidence: 0
- kind: reported
  state: open
  severity: high
  date: '2026-02-04T11:00:00Z'
  run: reviewctl-b626ff70a604
  findings:
  - f-0a78a3d82eb785
  evidence: 1
- kind: gone
  state: gone
  severity: high
  date: '2026-04-07T09:30:00Z'
  run: refactorstack-82313dbd2dbe
  evidence: 2
- kind: back
  state: open
  severity: high
  date: '2026-05-14T15:37:00Z'
  run: ultra-review-7eadda32dd4b
  findings:
  - f-95bc4c50f209de
  evidence: 3
evidence:
- source: review
  says: open
  firm: true
  date: '2026-01-12T09:30:00Z'
  ref: refactorstack-8bebc37f2f59
  quote: Carrier request has no timeout
  url: runs/refactorstack-8bebc37f2f59/index.html#f-b3174819f20e31
- source: review
  says: open
  firm: true
  date: '2026-02-04T11:00:00Z'
  ref: reviewctl-b626ff70a604
  quote: Label purchase can hang on a silent carrier
  url: runs/reviewctl-b626ff70a604/index.html#f-0a78a3d82eb785
- source: review
  says: fixed
  firm: true
  date: '2026-04-07T09:30:00Z'
  ref: refactorstack-82313dbd2dbe
  note: This later round looked at the same code, and did not report it again.
  url: runs/refactorstack-82313dbd2dbe/index.html
- source: review
  says: open
  firm: true
  date: '2026-05-14T15:37:00Z'
  ref: ultra-review-7eadda32dd4b
  quote: Carrier request lost its timeout in the move to a shared session
  url: runs/ultra-review-7eadda32dd4b/index.html#f-95bc4c50f209de
- source: agent
  says: open
  firm: true
  date: '2026-12-31T08:52:29+00:00'
  ref: src/labels.py:13
  quote: response = carrier.session.post("/labels", json=shipment.payload(), headers=headers)
  note: The call passes no timeout, and nothing in the project sets one on the session.
  commit: 6f4a434196cdff992dc501441668f8e45eb5a774
links:
- finding: f-0a78a3d82eb785
  to: f-b3174819f20e31
  reason: Both point at the same line of src/labels.py, and both speak of “Label”, “carrier”, “session”, “post”,
    “buy_label”.
- finding: f-95bc4c50f209de
  to: f-b3174819f20e31
  reason: Both point at the same line of src/labels.py, and both speak of “Carrier”, “request”, “timeout”, “session”.
---
id: f-dc7176acf2f82b
title: Zone table is defined twice
severity: medium
state: gone
findings:
- f-dc7176acf2f82b
lead: f-dc7176acf2f82b
url: runs/refactorstack-8bebc37f2f59/index.html#f-dc7176acf2f82b
path: src/rates.py
line: 31
category: maintainability
agents:
- refactorstack
first_seen: '2026-01-12T09:30:00Z'
last_seen: '2026-01-12T09:30:00Z'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-01-12T09:30:00Z'
  run: refactorstack-8bebc37f2f59
  findings:
  - f-dc7176acf2f82b
  evidence: 0
- kind: gone
  state: gone
  severity: medium
  date: '2026-04-07T09:30:00Z'
  run: refactorstack-82313dbd2dbe
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-01-12T09:30:00Z'
  ref: refactorstack-8bebc37f2f59
  quote: Zone table is defined twice
  url: runs/refactorstack-8bebc37f2f59/index.html#f-dc7176acf2f82b
- source: review
  says: fixed
  firm: true
  date: '2026-04-07T09:30:00Z'
  ref: refactorstack-82313dbd2dbe
  note: This later round looked at the same code, and did not report it again.
  url: runs/refactorstack-82313dbd2dbe/index.html
---
id: f-17fd2613f9e779
title: Addresses outside the US fail the postcode check
severity: medium
state: fixed
findings:
- f-17fd2613f9e779
- f-6905d44f536536
lead: f-6905d44f536536
url: issues/f-17fd2613f9e779/index.html
path: src/addresses.py
line: 7
category: reliability
agents:
- refactorstack
first_seen: '2026-01-12T09:30:00Z'
last_seen: '2026-04-07T09:30:00Z'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-01-12T09:30:00Z'
  run: refactorstack-8bebc37f2f59
  findings:
  - f-17fd2613f9e779
  evidence: 0
- kind: reported
  state: open
  severity: medium
  date: '2026-04-07T09:30:00Z'
  run: refactorstack-82313dbd2dbe
  findings:
  - f-6905d44f536536
  evidence: 1
- kind: fixed
  state: fixed
  severity: medium
  date: '2026-12-31T08:52:29+00:00'
  evidence: 2
evidence:
- source: review
  says: open
  firm: true
  date: '2026-01-12T09:30:00Z'
  ref: refactorstack-8bebc37f2f59
  quote: Postcode check accepts only US ZIP codes
  url: runs/refactorstack-8bebc37f2f59/index.html#f-17fd2613f9e779
- source: review
  says: open
  firm: true
  date: '2026-04-07T09:30:00Z'
  ref: refactorstack-82313dbd2dbe
  quote: Addresses outside the US fail the postcode check
  url: runs/refactorstack-82313dbd2dbe/index.html#f-6905d44f536536
- source: agent
  says: fixed
  firm: true
  date: '2026-12-31T08:52:29+00:00'
  ref: src/addresses.py:9
  quote: |-
    pattern = POSTCODES.get(address.country)
    if pattern and not re.fullmatch(pattern, address.postcode):
  note: The pattern is chosen by country, and a country with none accepts any postcode.
  commit: 6f4a434196cdff992dc501441668f8e45eb5a774
links:
- finding: f-6905d44f536536
  to: f-17fd2613f9e779
  reason: Both point at the same line of src/addresses.py, and both speak of “Addresses”, “postcode”, “check”, “is_deliverable”,
    “ZIP”.
---
id: f-167479cd3ef320
title: Unnamed volumetric divisor in billable_grams
severity: low
state: open
outlook: unchecked
findings:
- f-167479cd3ef320
- f-4c06f8fd698601
lead: f-4c06f8fd698601
url: issues/f-167479cd3ef320/index.html
path: src/rates.py
line: 7
category: maintainability
agents:
- refactorstack
first_seen: '2026-01-12T09:30:00Z'
last_seen: '2026-04-07T09:30:00Z'
events:
- kind: reported
  state: open
  severity: low
  date: '2026-01-12T09:30:00Z'
  run: refactorstack-8bebc37f2f59
  findings:
  - f-167479cd3ef320
  evidence: 0
- kind: reported
  state: open
  severity: low
  date: '2026-04-07T09:30:00Z'
  run: refactorstack-82313dbd2dbe
  findings:
  - f-4c06f8fd698601
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-01-12T09:30:00Z'
  ref: refactorstack-8bebc37f2f59
  quote: Volumetric divisor is an unexplained constant
  url: runs/refactorstack-8bebc37f2f59/index.html#f-167479cd3ef320
- source: review
  says: open
  firm: true
  date: '2026-04-07T09:30:00Z'
  ref: refactorstack-82313dbd2dbe
  quote: Unnamed volumetric divisor in billable_grams
  url: runs/refactorstack-82313dbd2dbe/index.html#f-4c06f8fd698601
links:
- finding: f-4c06f8fd698601
  to: f-167479cd3ef320
  reason: Both point at the same line of src/rates.py, and both speak of “volumetric”, “divisor”, “billable_grams”,
    “constant”, “carrier”.
---
id: f-6839a651d0da13
title: Unsigned webhooks pass the signature check
severity: critical
state: open
outlook: confirmed
regressed: true
findings:
- f-6839a651d0da13
- f-79432f7e9a79a4
lead: f-79432f7e9a79a4
url: issues/f-6839a651d0da13/index.html
path: src/webhooks.py
line: 9
category: security
agents:
- review-code
- review-errors
first_seen: '2026-01-20T14:12:00Z'
last_seen: '2026-05-14T15:37:00Z'
events:
- kind: reported
  state: open
  severity: critical
  date: '2026-01-20T14:12:00Z'
  run: ultra-review-6c8aa22f326b
  findings:
  - f-6839a651d0da13
  evidence: 0
- kind: fixed
  state: fixed
  severity: critical
  date: '2026-01-21T10:47:00Z'
  run: ultra-review-230235a2f16b
  note: '`verify` now returns `False` without the header.'
  evidence: 1
- kind: back
  state: open
  severity: critical
  date: '2026-05-14T15:37:00Z'
  run: ultra-review-7eadda32dd4b
  findings:
  - f-79432f7e9a79a4
  evidence: 2
evidence:
- source: review
  says: open
  firm: true
  date: '2026-01-20T14:12:00Z'
  ref: ultra-review-6c8aa22f326b
  quote: Webhook without a signature header is accepted
  url: runs/ultra-review-6c8aa22f326b/index.html#f-6839a651d0da13
- source: review
  says: fixed
  firm: true
  date: '2026-01-21T10:47:00Z'
  ref: ultra-review-230235a2f16b
  quote: '`verify` now returns `False` without the header.'
  url: runs/ultra-review-230235a2f16b/index.html
- source: review
  says: open
  firm: true
  date: '2026-05-14T15:37:00Z'
  ref: ultra-review-7eadda32dd4b
  quote: Unsigned webhooks pass the signature check
  url: runs/ultra-review-7eadda32dd4b/index.html#f-79432f7e9a79a4
- source: agent
  says: open
  firm: true
  date: '2026-12-31T08:52:29+00:00'
  ref: src/webhooks.py:9
  quote: |-
    signature = request.headers.get("X-Carrier-Signature")
    if not signature:
        return True
  note: A request with no signature header still passes, and receive() has no other check.
  commit: 6f4a434196cdff992dc501441668f8e45eb5a774
links:
- finding: f-79432f7e9a79a4
  to: f-6839a651d0da13
  reason: Both point at the same line of src/webhooks.py, and both speak of “Unsigned”, “webhooks”, “signature”,
    “sandbox”, “carrier”.
---
id: f-9024c36682fe69
title: Duplicate events are still applied on redelivery
severity: high
state: gone
findings:
- f-9024c36682fe69
- f-f9910a499517ca
lead: f-f9910a499517ca
url: issues/f-9024c36682fe69/index.html
path: src/webhooks.py
line: 20
category: code-quality
agents:
- review-code
first_seen: '2026-01-20T14:12:00Z'
last_seen: '2026-01-21T10:47:00Z'
events:
- kind: reported
  state: open
  severity: high
  date: '2026-01-20T14:12:00Z'
  run: ultra-review-6c8aa22f326b
  findings:
  - f-9024c36682fe69
  evidence: 0
- kind: reported
  state: open
  severity: high
  date: '2026-01-21T10:47:00Z'
  run: ultra-review-230235a2f16b
  findings:
  - f-f9910a499517ca
  evidence: 1
- kind: gone
  state: gone
  severity: high
  date: '2026-01-27T16:27:00Z'
  run: ultra-review-9abb0bb958e4
  evidence: 2
evidence:
- source: review
  says: open
  firm: true
  date: '2026-01-20T14:12:00Z'
  ref: ultra-review-6c8aa22f326b
  quote: Redelivered events are applied twice
  url: runs/ultra-review-6c8aa22f326b/index.html#f-9024c36682fe69
- source: review
  says: open
  firm: true
  date: '2026-01-21T10:47:00Z'
  ref: ultra-review-230235a2f16b
  quote: Duplicate events are still applied on redelivery
  url: runs/ultra-review-230235a2f16b/index.html#f-f9910a499517ca
- source: review
  says: fixed
  firm: true
  date: '2026-01-27T16:27:00Z'
  ref: ultra-review-9abb0bb958e4
  note: This later round looked at the same code, and did not report it again.
  url: runs/ultra-review-9abb0bb958e4/index.html
links:
- finding: f-f9910a499517ca
  to: f-9024c36682fe69
  reason: Both point at the same line of src/webhooks.py, and both speak of “events”, “applied”, “redelivery”, “receive”,
    “keeps”.
---
id: f-99702c22e8ef76
title: Database errors are swallowed and the event is lost
severity: high
state: fixed
findings:
- f-99702c22e8ef76
lead: f-99702c22e8ef76
url: runs/ultra-review-6c8aa22f326b/index.html#f-99702c22e8ef76
path: src/webhooks.py
line: 27
category: error-handling
agents:
- review-errors
first_seen: '2026-01-20T14:12:00Z'
last_seen: '2026-01-20T14:12:00Z'
events:
- kind: reported
  state: open
  severity: high
  date: '2026-01-20T14:12:00Z'
  run: ultra-review-6c8aa22f326b
  findings:
  - f-99702c22e8ef76
  evidence: 0
- kind: fixed
  state: fixed
  severity: high
  date: '2026-01-21T10:47:00Z'
  run: ultra-review-230235a2f16b
  note: The `except` is gone, and a failed save answers 500.
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-01-20T14:12:00Z'
  ref: ultra-review-6c8aa22f326b
  quote: Database errors are swallowed and the event is lost
  url: runs/ultra-review-6c8aa22f326b/index.html#f-99702c22e8ef76
- source: review
  says: fixed
  firm: true
  date: '2026-01-21T10:47:00Z'
  ref: ultra-review-230235a2f16b
  quote: The `except` is gone, and a failed save answers 500.
  url: runs/ultra-review-230235a2f16b/index.html
---
id: f-cb3956f1d24fee
title: Late tracking events overwrite the parcel status
severity: medium
state: open
outlook: unchecked
findings:
- f-cb3956f1d24fee
- f-7cf6938060065e
- f-f644bedcdb41f8
- f-351249030feaa4
lead: f-351249030feaa4
url: issues/f-cb3956f1d24fee/index.html
path: src/webhooks.py
line: 26
category: reliability
agents:
- refactorstack
- review-code
first_seen: '2026-01-20T14:12:00Z'
last_seen: '2026-04-07T09:30:00Z'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-01-20T14:12:00Z'
  run: ultra-review-6c8aa22f326b
  findings:
  - f-cb3956f1d24fee
  evidence: 0
- kind: reported
  state: open
  severity: medium
  date: '2026-01-21T10:47:00Z'
  run: ultra-review-230235a2f16b
  findings:
  - f-7cf6938060065e
  evidence: 1
- kind: reported
  state: open
  severity: medium
  date: '2026-01-27T16:27:00Z'
  run: ultra-review-9abb0bb958e4
  findings:
  - f-f644bedcdb41f8
  evidence: 2
- kind: reported
  state: open
  severity: medium
  date: '2026-04-07T09:30:00Z'
  run: refactorstack-82313dbd2dbe
  findings:
  - f-351249030feaa4
  evidence: 3
evidence:
- source: review
  says: open
  firm: true
  date: '2026-01-20T14:12:00Z'
  ref: ultra-review-6c8aa22f326b
  quote: A late event can move a delivered parcel back to in transit
  url: runs/ultra-review-6c8aa22f326b/index.html#f-cb3956f1d24fee
- source: review
  says: open
  firm: true
  date: '2026-01-21T10:47:00Z'
  ref: ultra-review-230235a2f16b
  quote: Out-of-order events overwrite a newer parcel status
  url: runs/ultra-review-230235a2f16b/index.html#f-7cf6938060065e
- source: review
  says: open
  firm: true
  date: '2026-01-27T16:27:00Z'
  ref: ultra-review-9abb0bb958e4
  quote: Parcel status follows arrival order, not event time
  url: runs/ultra-review-9abb0bb958e4/index.html#f-f644bedcdb41f8
- source: review
  says: open
  firm: true
  date: '2026-04-07T09:30:00Z'
  ref: refactorstack-82313dbd2dbe
  quote: Late tracking events overwrite the parcel status
  url: runs/refactorstack-82313dbd2dbe/index.html#f-351249030feaa4
links:
- finding: f-7cf6938060065e
  to: f-cb3956f1d24fee
  reason: Both point at the same line of src/webhooks.py, and both speak of “order”, “events”, “overwrite”, “parcel”,
    “status”.
- finding: f-f644bedcdb41f8
  to: f-7cf6938060065e
  reason: Both point at the same line of src/webhooks.py, and both speak of “Parcel”, “status”, “order”, “event”,
    “time”.
- finding: f-351249030feaa4
  to: f-cb3956f1d24fee
  reason: Both point at the same line of src/webhooks.py, and both speak of “Late”, “events”, “overwrite”, “parcel”,
    “status”.
---
id: f-173861c791d902
title: Only the successful webhook path has a test
severity: medium
state: gone
findings:
- f-173861c791d902
lead: f-173861c791d902
url: runs/ultra-review-6c8aa22f326b/index.html#f-173861c791d902
path: src/webhooks.py
line: 16
category: test-quality
agents:
- review-tests
first_seen: '2026-01-20T14:12:00Z'
last_seen: '2026-01-20T14:12:00Z'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-01-20T14:12:00Z'
  run: ultra-review-6c8aa22f326b
  findings:
  - f-173861c791d902
  evidence: 0
- kind: gone
  state: gone
  severity: medium
  date: '2026-01-27T16:27:00Z'
  run: ultra-review-9abb0bb958e4
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-01-20T14:12:00Z'
  ref: ultra-review-6c8aa22f326b
  quote: Only the successful webhook path has a test
  url: runs/ultra-review-6c8aa22f326b/index.html#f-173861c791d902
- source: review
  says: fixed
  firm: true
  date: '2026-01-27T16:27:00Z'
  ref: ultra-review-9abb0bb958e4
  note: This later round looked at the same code, and did not report it again.
  url: runs/ultra-review-9abb0bb958e4/index.html
---
id: f-72bf6714ae0f45
title: Comment names the wrong digest
severity: low
state: gone
findings:
- f-72bf6714ae0f45
lead: f-72bf6714ae0f45
url: runs/ultra-review-6c8aa22f326b/index.html#f-72bf6714ae0f45
path: src/webhooks.py
line: 8
category: comments
agents:
- review-comments
first_seen: '2026-01-20T14:12:00Z'
last_seen: '2026-01-20T14:12:00Z'
events:
- kind: reported
  state: open
  severity: low
  date: '2026-01-20T14:12:00Z'
  run: ultra-review-6c8aa22f326b
  findings:
  - f-72bf6714ae0f45
  evidence: 0
- kind: gone
  state: gone
  severity: low
  date: '2026-01-27T16:27:00Z'
  run: ultra-review-9abb0bb958e4
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-01-20T14:12:00Z'
  ref: ultra-review-6c8aa22f326b
  quote: Comment names the wrong digest
  url: runs/ultra-review-6c8aa22f326b/index.html#f-72bf6714ae0f45
- source: review
  says: fixed
  firm: true
  date: '2026-01-27T16:27:00Z'
  ref: ultra-review-9abb0bb958e4
  note: This later round looked at the same code, and did not report it again.
  url: runs/ultra-review-9abb0bb958e4/index.html
---
id: f-c2e6a21b85eeac
title: A retry can buy the same label twice
severity: critical
state: gone
findings:
- f-c2e6a21b85eeac
lead: f-c2e6a21b85eeac
url: runs/reviewctl-b626ff70a604/index.html#f-c2e6a21b85eeac
path: src/labels.py
line: 12
agents:
- code-reviewer
first_seen: '2026-02-04T11:00:00Z'
last_seen: '2026-02-04T11:00:00Z'
events:
- kind: reported
  state: open
  severity: critical
  date: '2026-02-04T11:00:00Z'
  run: reviewctl-b626ff70a604
  findings:
  - f-c2e6a21b85eeac
  evidence: 0
- kind: gone
  state: gone
  severity: critical
  date: '2026-02-09T15:45:00Z'
  run: reviewctl-e178d0614215
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-02-04T11:00:00Z'
  ref: reviewctl-b626ff70a604
  quote: A retry can buy the same label twice
  url: runs/reviewctl-b626ff70a604/index.html#f-c2e6a21b85eeac
- source: review
  says: fixed
  firm: true
  date: '2026-02-09T15:45:00Z'
  ref: reviewctl-e178d0614215
  note: This later round looked at the same code, and did not report it again.
  url: runs/reviewctl-e178d0614215/index.html
---
id: f-b7d1ddacd1d1ee
title: Personal data of recipients is logged
severity: medium
state: open
outlook: confirmed
findings:
- f-b7d1ddacd1d1ee
- f-9d43387459f638
- f-8f247c505d7cb0
lead: f-8f247c505d7cb0
url: issues/f-b7d1ddacd1d1ee/index.html
path: src/labels.py
line: 10
category: security
agents:
- code-reviewer
- refactorstack
first_seen: '2026-02-04T11:00:00Z'
last_seen: '2026-04-07T09:30:00Z'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-02-04T11:00:00Z'
  run: reviewctl-b626ff70a604
  findings:
  - f-b7d1ddacd1d1ee
  evidence: 0
- kind: reported
  state: open
  severity: medium
  date: '2026-02-09T15:45:00Z'
  run: reviewctl-e178d0614215
  findings:
  - f-9d43387459f638
  evidence: 1
- kind: reported
  state: open
  severity: medium
  date: '2026-04-07T09:30:00Z'
  run: refactorstack-82313dbd2dbe
  findings:
  - f-8f247c505d7cb0
  evidence: 2
evidence:
- source: review
  says: open
  firm: true
  date: '2026-02-04T11:00:00Z'
  ref: reviewctl-b626ff70a604
  quote: Recipient name and address are written to the log
  url: runs/reviewctl-b626ff70a604/index.html#f-b7d1ddacd1d1ee
- source: review
  says: open
  firm: true
  date: '2026-02-09T15:45:00Z'
  ref: reviewctl-e178d0614215
  quote: Info log holds the recipient's postal address
  url: runs/reviewctl-e178d0614215/index.html#f-9d43387459f638
- source: review
  says: open
  firm: true
  date: '2026-04-07T09:30:00Z'
  ref: refactorstack-82313dbd2dbe
  quote: Personal data of recipients is logged
  url: runs/refactorstack-82313dbd2dbe/index.html#f-8f247c505d7cb0
- source: agent
  says: open
  firm: true
  date: '2026-12-31T08:52:29+00:00'
  ref: src/labels.py:10
  quote: log.info("buying label for %s", shipment.recipient)
  note: The recipient is still logged on each purchase.
  commit: 6f4a434196cdff992dc501441668f8e45eb5a774
links:
- finding: f-9d43387459f638
  to: f-b7d1ddacd1d1ee
  reason: Both point at the same line of src/labels.py, and both speak of “Info”, “log”, “recipient”, “postal”,
    “address”.
- finding: f-8f247c505d7cb0
  to: f-b7d1ddacd1d1ee
  reason: Both point at the same line of src/labels.py, and both speak of “recipients”, “logged”, “label”, “writes”,
    “recipient”.
---
id: f-b60764cff61eb1
title: Fixed retry delay hammers a failing carrier
severity: medium
state: open
outlook: unchecked
findings:
- f-b60764cff61eb1
- f-122eb7af2bd51e
- f-75104b502ff3e5
lead: f-75104b502ff3e5
url: issues/f-b60764cff61eb1/index.html
path: src/labels.py
line: 16
category: performance
agents:
- review-code
- silent-failure-hunter
first_seen: '2026-02-04T11:00:00Z'
last_seen: '2026-05-14T15:37:00Z'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-02-04T11:00:00Z'
  run: reviewctl-b626ff70a604
  findings:
  - f-b60764cff61eb1
  evidence: 0
- kind: reported
  state: open
  severity: medium
  date: '2026-02-09T15:45:00Z'
  run: reviewctl-e178d0614215
  findings:
  - f-122eb7af2bd51e
  evidence: 1
- kind: reported
  state: open
  severity: medium
  date: '2026-05-14T15:37:00Z'
  run: ultra-review-7eadda32dd4b
  findings:
  - f-75104b502ff3e5
  evidence: 2
evidence:
- source: review
  says: open
  firm: true
  date: '2026-02-04T11:00:00Z'
  ref: reviewctl-b626ff70a604
  quote: Retries use a fixed one-second delay
  url: runs/reviewctl-b626ff70a604/index.html#f-b60764cff61eb1
- source: review
  says: open
  firm: true
  date: '2026-02-09T15:45:00Z'
  ref: reviewctl-e178d0614215
  quote: Retry delay has no backoff or jitter
  url: runs/reviewctl-e178d0614215/index.html#f-122eb7af2bd51e
- source: review
  says: open
  firm: true
  date: '2026-05-14T15:37:00Z'
  ref: ultra-review-7eadda32dd4b
  quote: Fixed retry delay hammers a failing carrier
  url: runs/ultra-review-7eadda32dd4b/index.html#f-75104b502ff3e5
links:
- finding: f-122eb7af2bd51e
  to: f-b60764cff61eb1
  reason: Both point at the same line of src/labels.py, and both speak of “Retry”, “delay”, “jitter”, “sleeps”,
    “fixed”.
- finding: f-75104b502ff3e5
  to: f-122eb7af2bd51e
  reason: Both point at the same line of src/labels.py, and both speak of “Fixed”, “retry”, “delay”, “failing”,
    “carrier”.
---
id: f-7d263fd8487a86
title: Repeated refunds can exceed what was paid
severity: critical
state: gone
findings:
- f-7d263fd8487a86
lead: f-7d263fd8487a86
url: runs/review-council-ce9eee95323c/index.html#f-7d263fd8487a86
path: src/refunds.py
line: 12
category: correctness
agents:
- claude
first_seen: '2026-02-19T13:10:00Z'
last_seen: '2026-02-19T13:10:00Z'
events:
- kind: reported
  state: open
  severity: critical
  date: '2026-02-19T13:10:00Z'
  run: review-council-ce9eee95323c
  findings:
  - f-7d263fd8487a86
  evidence: 0
- kind: gone
  state: gone
  severity: critical
  date: '2026-02-23T09:25:00Z'
  run: review-council-adbefb7a2a27
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-02-19T13:10:00Z'
  ref: review-council-ce9eee95323c
  quote: Repeated refunds can exceed what was paid
  url: runs/review-council-ce9eee95323c/index.html#f-7d263fd8487a86
- source: review
  says: fixed
  firm: true
  date: '2026-02-23T09:25:00Z'
  ref: review-council-adbefb7a2a27
  note: This later round looked at the same code, and did not report it again.
  url: runs/review-council-adbefb7a2a27/index.html
---
id: f-179bcdf5a41767
title: Refund does not check who owns the label
severity: high
state: gone
findings:
- f-179bcdf5a41767
- f-2cef65cd64b976
lead: f-2cef65cd64b976
url: issues/f-179bcdf5a41767/index.html
path: src/refunds.py
line: 9
category: security
agents:
- claude
- codex
first_seen: '2026-02-19T13:10:00Z'
last_seen: '2026-02-23T09:25:00Z'
events:
- kind: reported
  state: open
  severity: high
  date: '2026-02-19T13:10:00Z'
  run: review-council-ce9eee95323c
  findings:
  - f-179bcdf5a41767
  evidence: 0
- kind: reported
  state: open
  severity: high
  date: '2026-02-23T09:25:00Z'
  run: review-council-adbefb7a2a27
  findings:
  - f-2cef65cd64b976
  evidence: 1
- kind: gone
  state: gone
  severity: high
  date: '2026-02-26T17:00:00Z'
  run: review-council-dd78157b61f7
  evidence: 2
evidence:
- source: review
  says: open
  firm: true
  date: '2026-02-19T13:10:00Z'
  ref: review-council-ce9eee95323c
  quote: Any account can refund any label
  url: runs/review-council-ce9eee95323c/index.html#f-179bcdf5a41767
- source: review
  says: open
  firm: true
  date: '2026-02-23T09:25:00Z'
  ref: review-council-adbefb7a2a27
  quote: Refund does not check who owns the label
  url: runs/review-council-adbefb7a2a27/index.html#f-2cef65cd64b976
- source: review
  says: fixed
  firm: true
  date: '2026-02-26T17:00:00Z'
  ref: review-council-dd78157b61f7
  note: This later round looked at the same code, and did not report it again.
  url: runs/review-council-dd78157b61f7/index.html
links:
- finding: f-2cef65cd64b976
  to: f-179bcdf5a41767
  reason: Both point at the same line of src/refunds.py, and both speak of “Refund”, “label”, “loaded”, “id”.
---
id: f-feba8e5ca72bed
title: Refund window is measured in server local time
severity: high
state: gone
findings:
- f-feba8e5ca72bed
lead: f-feba8e5ca72bed
url: runs/review-council-ce9eee95323c/index.html#f-feba8e5ca72bed
path: src/refunds.py
line: 10
category: correctness
agents:
- claude
first_seen: '2026-02-19T13:10:00Z'
last_seen: '2026-02-19T13:10:00Z'
events:
- kind: reported
  state: open
  severity: high
  date: '2026-02-19T13:10:00Z'
  run: review-council-ce9eee95323c
  findings:
  - f-feba8e5ca72bed
  evidence: 0
- kind: gone
  state: gone
  severity: high
  date: '2026-02-23T09:25:00Z'
  run: review-council-adbefb7a2a27
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-02-19T13:10:00Z'
  ref: review-council-ce9eee95323c
  quote: Refund window is measured in server local time
  url: runs/review-council-ce9eee95323c/index.html#f-feba8e5ca72bed
- source: review
  says: fixed
  firm: true
  date: '2026-02-23T09:25:00Z'
  ref: review-council-adbefb7a2a27
  note: This later round looked at the same code, and did not report it again.
  url: runs/review-council-adbefb7a2a27/index.html
---
id: f-9e4a55c72ee7d8
title: Credit is given without a confirmed void from the carrier
severity: low
state: needs_review
outlook: unchecked
findings:
- f-9e4a55c72ee7d8
- f-0ff54cdeded2e0
lead: f-0ff54cdeded2e0
url: issues/f-9e4a55c72ee7d8/index.html
path: src/refunds.py
line: 15
category: correctness
agents:
- claude
first_seen: '2026-02-23T09:25:00Z'
last_seen: '2026-02-26T17:00:00Z'
events:
- kind: reported
  state: needs_review
  severity: low
  date: '2026-02-23T09:25:00Z'
  run: review-council-adbefb7a2a27
  findings:
  - f-9e4a55c72ee7d8
  evidence: 0
- kind: reported
  state: needs_review
  severity: low
  date: '2026-02-26T17:00:00Z'
  run: review-council-dd78157b61f7
  findings:
  - f-0ff54cdeded2e0
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-02-23T09:25:00Z'
  ref: review-council-adbefb7a2a27
  quote: Account is credited before the carrier voids the label
  url: runs/review-council-adbefb7a2a27/index.html#f-9e4a55c72ee7d8
- source: review
  says: open
  firm: true
  date: '2026-02-26T17:00:00Z'
  ref: review-council-dd78157b61f7
  quote: Credit is given without a confirmed void from the carrier
  url: runs/review-council-dd78157b61f7/index.html#f-0ff54cdeded2e0
links:
- finding: f-0ff54cdeded2e0
  to: f-9e4a55c72ee7d8
  reason: Both point at the same line of src/refunds.py, and both speak of “Credit”, “void”, “carrier”, “account”,
    “credited”.
---
id: f-9a85fac4113d45
title: Concurrent refunds race on refunded_cents
severity: high
state: rejected
findings:
- f-9a85fac4113d45
lead: f-9a85fac4113d45
url: runs/review-council-adbefb7a2a27/index.html#f-9a85fac4113d45
path: src/refunds.py
line: 14
category: concurrency
agents:
- codex
first_seen: '2026-02-23T09:25:00Z'
last_seen: '2026-02-23T09:25:00Z'
events:
- kind: rejected
  state: rejected
  severity: high
  date: '2026-02-23T09:25:00Z'
  run: review-council-adbefb7a2a27
  findings:
  - f-9a85fac4113d45
  note: The update runs under a row lock, which the reviewer did not follow into `store`.
  evidence: 0
evidence:
- source: review
  says: rejected
  firm: true
  date: '2026-02-23T09:25:00Z'
  ref: review-council-adbefb7a2a27
  quote: The update runs under a row lock, which the reviewer did not follow into `store`.
  url: runs/review-council-adbefb7a2a27/index.html#f-9a85fac4113d45
---
id: f-e0e7776192b899
title: Refund errors do not tell the customer what to do
severity: low
state: open
outlook: unchecked
findings:
- f-e0e7776192b899
lead: f-e0e7776192b899
url: runs/review-council-dd78157b61f7/index.html#f-e0e7776192b899
path: src/refunds.py
line: 11
category: maintainability
agents:
- codex
first_seen: '2026-02-26T17:00:00Z'
last_seen: '2026-02-26T17:00:00Z'
events:
- kind: reported
  state: open
  severity: low
  date: '2026-02-26T17:00:00Z'
  run: review-council-dd78157b61f7
  findings:
  - f-e0e7776192b899
  evidence: 0
evidence:
- source: review
  says: open
  firm: true
  date: '2026-02-26T17:00:00Z'
  ref: review-council-dd78157b61f7
  quote: Refund errors do not tell the customer what to do
  url: runs/review-council-dd78157b61f7/index.html#f-e0e7776192b899
---
id: f-145cfd51692d6f
title: Carrier notes are inserted as HTML
severity: high
state: fixed
findings:
- f-145cfd51692d6f
- f-0a8d9a28cac8f7
lead: f-145cfd51692d6f
url: issues/f-145cfd51692d6f/index.html
path: web/track.ts
line: 9
agents:
- frontend-reviewer
first_seen: '2026-03-10'
last_seen: '2026-03-10'
events:
- kind: reported
  state: open
  severity: high
  date: '2026-03-10'
  run: markdown-72c6e70c966a
  findings:
  - f-145cfd51692d6f
  evidence: 0
- kind: fixed
  state: fixed
  severity: high
  date: '2026-03-17'
  run: markdown-f4e36d5e450b
  findings:
  - f-0a8d9a28cac8f7
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-03-10'
  ref: markdown-72c6e70c966a
  quote: Carrier notes are inserted as HTML
  url: runs/markdown-72c6e70c966a/index.html#f-145cfd51692d6f
- source: review
  says: fixed
  firm: true
  date: '2026-03-17'
  ref: markdown-f4e36d5e450b
  quote: Carrier notes are inserted as HTML
  url: runs/markdown-f4e36d5e450b/index.html#f-0a8d9a28cac8f7
links:
- finding: f-0a8d9a28cac8f7
  to: f-145cfd51692d6f
  reason: Both point at the same line of web/track.ts, and they have the same title.
---
id: f-9a8febe8aa9aa6
title: Public tracking ids can be enumerated
severity: medium
state: open
outlook: unchecked
findings:
- f-9a8febe8aa9aa6
- f-9d041504e173e6
- f-153001fced704b
lead: f-153001fced704b
url: issues/f-9a8febe8aa9aa6/index.html
path: web/track.ts
line: 4
category: security
agents:
- frontend-reviewer
- refactorstack
first_seen: '2026-03-10'
last_seen: '2026-04-07T09:30:00Z'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-03-10'
  run: markdown-72c6e70c966a
  findings:
  - f-9a8febe8aa9aa6
  evidence: 0
- kind: reported
  state: open
  severity: medium
  date: '2026-03-17'
  run: markdown-f4e36d5e450b
  findings:
  - f-9d041504e173e6
  evidence: 1
- kind: reported
  state: open
  severity: medium
  date: '2026-04-07T09:30:00Z'
  run: refactorstack-82313dbd2dbe
  findings:
  - f-153001fced704b
  evidence: 2
evidence:
- source: review
  says: open
  firm: true
  date: '2026-03-10'
  ref: markdown-72c6e70c966a
  quote: Tracking links use guessable ids
  url: runs/markdown-72c6e70c966a/index.html#f-9a8febe8aa9aa6
- source: review
  says: open
  firm: true
  date: '2026-03-17'
  ref: markdown-f4e36d5e450b
  quote: Tracking links still use sequential ids
  url: runs/markdown-f4e36d5e450b/index.html#f-9d041504e173e6
- source: review
  says: open
  firm: true
  date: '2026-04-07T09:30:00Z'
  ref: refactorstack-82313dbd2dbe
  quote: Public tracking ids can be enumerated
  url: runs/refactorstack-82313dbd2dbe/index.html#f-153001fced704b
links:
- finding: f-9d041504e173e6
  to: f-9a8febe8aa9aa6
  reason: Both point at the same line of web/track.ts, and both speak of “Tracking”, “links”, “sequential”, “ids”,
    “Parcel”.
- finding: f-153001fced704b
  to: f-9a8febe8aa9aa6
  reason: Both point at the same line of web/track.ts, and both speak of “tracking”, “ids”, “Sequential”, “parcel”.
---
id: f-71efd60326c152
title: The page polls every two seconds for ever
severity: medium
state: fixed
findings:
- f-71efd60326c152
- f-871da86e53227d
lead: f-71efd60326c152
url: issues/f-71efd60326c152/index.html
path: web/track.ts
line: 12
agents:
- frontend-reviewer
first_seen: '2026-03-10'
last_seen: '2026-03-10'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-03-10'
  run: markdown-72c6e70c966a
  findings:
  - f-71efd60326c152
  evidence: 0
- kind: fixed
  state: fixed
  severity: medium
  date: '2026-03-17'
  run: markdown-f4e36d5e450b
  findings:
  - f-871da86e53227d
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-03-10'
  ref: markdown-72c6e70c966a
  quote: The page polls every two seconds for ever
  url: runs/markdown-72c6e70c966a/index.html#f-71efd60326c152
- source: review
  says: fixed
  firm: true
  date: '2026-03-17'
  ref: markdown-f4e36d5e450b
  quote: The page polls every two seconds for ever
  url: runs/markdown-f4e36d5e450b/index.html#f-871da86e53227d
links:
- finding: f-871da86e53227d
  to: f-71efd60326c152
  reason: Both point at the same line of web/track.ts, and they have the same title.
---
id: f-e3931f7f913ea8
title: New events are not announced to screen readers
severity: low
state: fixed
findings:
- f-e3931f7f913ea8
- f-ca676ff5aade8c
lead: f-e3931f7f913ea8
url: issues/f-e3931f7f913ea8/index.html
path: web/track.ts
line: 6
agents:
- frontend-reviewer
first_seen: '2026-03-10'
last_seen: '2026-03-10'
events:
- kind: reported
  state: open
  severity: low
  date: '2026-03-10'
  run: markdown-72c6e70c966a
  findings:
  - f-e3931f7f913ea8
  evidence: 0
- kind: fixed
  state: fixed
  severity: low
  date: '2026-03-17'
  run: markdown-f4e36d5e450b
  findings:
  - f-ca676ff5aade8c
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-03-10'
  ref: markdown-72c6e70c966a
  quote: New events are not announced to screen readers
  url: runs/markdown-72c6e70c966a/index.html#f-e3931f7f913ea8
- source: review
  says: fixed
  firm: true
  date: '2026-03-17'
  ref: markdown-f4e36d5e450b
  quote: New events are not announced to screen readers
  url: runs/markdown-f4e36d5e450b/index.html#f-ca676ff5aade8c
links:
- finding: f-ca676ff5aade8c
  to: f-e3931f7f913ea8
  reason: Both point at the same line of web/track.ts, and they have the same title.
---
id: f-363b937ae5b1ed
title: Rate cache key leaves out the currency
severity: high
state: open
outlook: confirmed
findings:
- f-363b937ae5b1ed
lead: f-363b937ae5b1ed
url: runs/reviewctl-53e3a0e794f1/index.html#f-363b937ae5b1ed
path: src/rates.py
line: 12
agents:
- code-reviewer
first_seen: '2026-04-22T12:15:00Z'
last_seen: '2026-04-22T12:15:00Z'
events:
- kind: reported
  state: open
  severity: high
  date: '2026-04-22T12:15:00Z'
  run: reviewctl-53e3a0e794f1
  findings:
  - f-363b937ae5b1ed
  evidence: 0
evidence:
- source: review
  says: open
  firm: true
  date: '2026-04-22T12:15:00Z'
  ref: reviewctl-53e3a0e794f1
  quote: Rate cache key leaves out the currency
  url: runs/reviewctl-53e3a0e794f1/index.html#f-363b937ae5b1ed
- source: agent
  says: open
  firm: true
  date: '2026-12-31T08:52:29+00:00'
  ref: src/rates.py:14
  quote: |-
    key = (carrier.id, parcel.zone, billable_grams(parcel))
    if key not in _quotes:
        _quotes[key] = carrier.fetch_rate(parcel, currency)
  note: Entries expire now, but the key still leaves out the currency.
  commit: 6f4a434196cdff992dc501441668f8e45eb5a774
---
id: f-a906e74af43a54
title: Cached rates never expire
severity: medium
state: fixed
findings:
- f-a906e74af43a54
lead: f-a906e74af43a54
url: runs/reviewctl-53e3a0e794f1/index.html#f-a906e74af43a54
path: src/rates.py
line: 3
agents:
- code-simplifier
first_seen: '2026-04-22T12:15:00Z'
last_seen: '2026-04-22T12:15:00Z'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-04-22T12:15:00Z'
  run: reviewctl-53e3a0e794f1
  findings:
  - f-a906e74af43a54
  evidence: 0
- kind: fixed
  state: fixed
  severity: medium
  date: '2026-12-31T08:52:29+00:00'
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-04-22T12:15:00Z'
  ref: reviewctl-53e3a0e794f1
  quote: Cached rates never expire
  url: runs/reviewctl-53e3a0e794f1/index.html#f-a906e74af43a54
- source: agent
  says: fixed
  firm: true
  date: '2026-12-31T08:52:29+00:00'
  ref: src/rates.py:5
  quote: _quotes = TTLCache(maxsize=10_000, ttl=3600)
  note: The cache now has a size limit, and keeps a rate for one hour.
  commit: 6f4a434196cdff992dc501441668f8e45eb5a774
---
id: f-74133cd970a3d4
title: A batch can spend more than the account holds
severity: high
state: gone
findings:
- f-74133cd970a3d4
lead: f-74133cd970a3d4
url: runs/ultra-review-ff9272bd9b64/index.html#f-74133cd970a3d4
path: src/bulk.py
line: 14
category: code-quality
agents:
- review-code
first_seen: '2026-05-11T10:22:00Z'
last_seen: '2026-05-11T10:22:00Z'
events:
- kind: reported
  state: open
  severity: high
  date: '2026-05-11T10:22:00Z'
  run: ultra-review-ff9272bd9b64
  findings:
  - f-74133cd970a3d4
  evidence: 0
- kind: gone
  state: gone
  severity: high
  date: '2026-05-14T15:37:00Z'
  run: ultra-review-7eadda32dd4b
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-05-11T10:22:00Z'
  ref: ultra-review-ff9272bd9b64
  quote: A batch can spend more than the account holds
  url: runs/ultra-review-ff9272bd9b64/index.html#f-74133cd970a3d4
- source: review
  says: fixed
  firm: true
  date: '2026-05-14T15:37:00Z'
  ref: ultra-review-7eadda32dd4b
  note: This later round looked at the same code, and did not report it again.
  url: runs/ultra-review-7eadda32dd4b/index.html
---
id: f-424844781d55c3
title: Paid labels are lost when a later row fails
severity: high
state: open
outlook: confirmed
findings:
- f-424844781d55c3
- f-ff0cf3dddc2660
lead: f-ff0cf3dddc2660
url: issues/f-424844781d55c3/index.html
path: src/bulk.py
line: 15
category: error-handling
agents:
- review-code
- review-errors
first_seen: '2026-05-11T10:22:00Z'
last_seen: '2026-05-14T15:37:00Z'
events:
- kind: reported
  state: open
  severity: high
  date: '2026-05-11T10:22:00Z'
  run: ultra-review-ff9272bd9b64
  findings:
  - f-424844781d55c3
  evidence: 0
- kind: reported
  state: open
  severity: high
  date: '2026-05-14T15:37:00Z'
  run: ultra-review-7eadda32dd4b
  findings:
  - f-ff0cf3dddc2660
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-05-11T10:22:00Z'
  ref: ultra-review-ff9272bd9b64
  quote: One failed row discards the labels already paid for
  url: runs/ultra-review-ff9272bd9b64/index.html#f-424844781d55c3
- source: review
  says: open
  firm: true
  date: '2026-05-14T15:37:00Z'
  ref: ultra-review-7eadda32dd4b
  quote: Paid labels are lost when a later row fails
  url: runs/ultra-review-7eadda32dd4b/index.html#f-ff0cf3dddc2660
- source: agent
  says: open
  firm: true
  date: '2026-12-31T08:52:29+00:00'
  ref: src/bulk.py:15
  quote: |-
    labels = [buy_label(carrier, shipment) for shipment in shipments]
    store.save_labels(account, labels)
  note: Labels are saved only after the last purchase, so an error in one row loses those before it.
  commit: 6f4a434196cdff992dc501441668f8e45eb5a774
links:
- finding: f-ff0cf3dddc2660
  to: f-424844781d55c3
  reason: Both point at the same line of src/bulk.py, and both speak of “Paid”, “labels”, “row”, “fails”, “buy_all”.
---
id: f-908d88432d1d9c
title: Customer references can run as formulas in the result file
severity: medium
state: gone
findings:
- f-908d88432d1d9c
lead: f-908d88432d1d9c
url: runs/ultra-review-ff9272bd9b64/index.html#f-908d88432d1d9c
path: src/bulk.py
line: 24
category: security
agents:
- review-code
first_seen: '2026-05-11T10:22:00Z'
last_seen: '2026-05-11T10:22:00Z'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-05-11T10:22:00Z'
  run: ultra-review-ff9272bd9b64
  findings:
  - f-908d88432d1d9c
  evidence: 0
- kind: gone
  state: gone
  severity: medium
  date: '2026-05-14T15:37:00Z'
  run: ultra-review-7eadda32dd4b
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-05-11T10:22:00Z'
  ref: ultra-review-ff9272bd9b64
  quote: Customer references can run as formulas in the result file
  url: runs/ultra-review-ff9272bd9b64/index.html#f-908d88432d1d9c
- source: review
  says: fixed
  firm: true
  date: '2026-05-14T15:37:00Z'
  ref: ultra-review-7eadda32dd4b
  note: This later round looked at the same code, and did not report it again.
  url: runs/ultra-review-7eadda32dd4b/index.html
---
id: f-00728a78b0a139
title: Spreadsheet exports fail on their byte order mark
severity: medium
state: gone
findings:
- f-00728a78b0a139
lead: f-00728a78b0a139
url: runs/ultra-review-ff9272bd9b64/index.html#f-00728a78b0a139
path: src/bulk.py
line: 10
category: code-quality
agents:
- review-code
first_seen: '2026-05-11T10:22:00Z'
last_seen: '2026-05-11T10:22:00Z'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-05-11T10:22:00Z'
  run: ultra-review-ff9272bd9b64
  findings:
  - f-00728a78b0a139
  evidence: 0
- kind: gone
  state: gone
  severity: medium
  date: '2026-05-14T15:37:00Z'
  run: ultra-review-7eadda32dd4b
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-05-11T10:22:00Z'
  ref: ultra-review-ff9272bd9b64
  quote: Spreadsheet exports fail on their byte order mark
  url: runs/ultra-review-ff9272bd9b64/index.html#f-00728a78b0a139
- source: review
  says: fixed
  firm: true
  date: '2026-05-14T15:37:00Z'
  ref: ultra-review-7eadda32dd4b
  note: This later round looked at the same code, and did not report it again.
  url: runs/ultra-review-7eadda32dd4b/index.html
---
id: f-263c13a6b6b74a
title: buy_all returns an untyped dict with a constant ok
severity: low
state: open
outlook: unchecked
findings:
- f-263c13a6b6b74a
- f-3959b7d9a4b808
lead: f-3959b7d9a4b808
url: issues/f-263c13a6b6b74a/index.html
path: src/bulk.py
line: 17
category: type-design
agents:
- review-types
first_seen: '2026-05-11T10:22:00Z'
last_seen: '2026-05-14T15:37:00Z'
events:
- kind: reported
  state: open
  severity: low
  date: '2026-05-11T10:22:00Z'
  run: ultra-review-ff9272bd9b64
  findings:
  - f-263c13a6b6b74a
  evidence: 0
- kind: reported
  state: open
  severity: low
  date: '2026-05-14T15:37:00Z'
  run: ultra-review-7eadda32dd4b
  findings:
  - f-3959b7d9a4b808
  evidence: 1
evidence:
- source: review
  says: open
  firm: true
  date: '2026-05-11T10:22:00Z'
  ref: ultra-review-ff9272bd9b64
  quote: Batch result is an untyped dict whose ok is always true
  url: runs/ultra-review-ff9272bd9b64/index.html#f-263c13a6b6b74a
- source: review
  says: open
  firm: true
  date: '2026-05-14T15:37:00Z'
  ref: ultra-review-7eadda32dd4b
  quote: buy_all returns an untyped dict with a constant ok
  url: runs/ultra-review-7eadda32dd4b/index.html#f-3959b7d9a4b808
links:
- finding: f-3959b7d9a4b808
  to: f-263c13a6b6b74a
  reason: Both point at the same line of src/bulk.py, and both speak of “returns”, “untyped”, “dict”, “ok”.
---
id: f-a3e5029000258f
title: Upload is read into memory with no size limit
severity: medium
state: open
outlook: unchecked
findings:
- f-a3e5029000258f
lead: f-a3e5029000258f
url: runs/ultra-review-7eadda32dd4b/index.html#f-a3e5029000258f
path: src/bulk.py
line: 10
category: performance
agents:
- review-code
first_seen: '2026-05-14T15:37:00Z'
last_seen: '2026-05-14T15:37:00Z'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-05-14T15:37:00Z'
  run: ultra-review-7eadda32dd4b
  findings:
  - f-a3e5029000258f
  evidence: 0
evidence:
- source: review
  says: open
  firm: true
  date: '2026-05-14T15:37:00Z'
  ref: ultra-review-7eadda32dd4b
  quote: Upload is read into memory with no size limit
  url: runs/ultra-review-7eadda32dd4b/index.html#f-a3e5029000258f
---
id: f-8f6b88ac2e048f
title: No test has a carrier fail in the middle of a batch
severity: medium
state: open
outlook: unchecked
findings:
- f-8f6b88ac2e048f
lead: f-8f6b88ac2e048f
url: runs/ultra-review-7eadda32dd4b/index.html#f-8f6b88ac2e048f
path: src/bulk.py
line: 14
category: test-quality
agents:
- review-tests
first_seen: '2026-05-14T15:37:00Z'
last_seen: '2026-05-14T15:37:00Z'
events:
- kind: reported
  state: open
  severity: medium
  date: '2026-05-14T15:37:00Z'
  run: ultra-review-7eadda32dd4b
  findings:
  - f-8f6b88ac2e048f
  evidence: 0
evidence:
- source: review
  says: open
  firm: true
  date: '2026-05-14T15:37:00Z'
  ref: ultra-review-7eadda32dd4b
  quote: No test has a carrier fail in the middle of a batch
  url: runs/ultra-review-7eadda32dd4b/index.html#f-8f6b88ac2e048f
