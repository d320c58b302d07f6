id: ultra-review-1665f775ab8d
source: ultra-review
root: docs/reviews
path: loose
url: runs/ultra-review-1665f775ab8d/index.html
title: alone
review: alone
date: '2026-03-10T09:04:00Z'
verdict: comment
verdict_basis:
  computed: comment
  reasons:
  - No verdict was stated.
  - 'Ultra Review''s rule gives COMMENT: 1 P1 finding is open, and no P0.'
stated_id: alone
agents:
- name: review-code
  state: complete
  stated_verdict: COMMENT
  model: model-a
  duration_seconds: 1.5
  scope:
  - shop/gateway.py
findings:
- id: f-1cb1a0f0d59df0
  title: Gateway errors are swallowed
  severity: high
  stated_severity: P1
  stated_id: review-code-001
  agents:
  - review-code
  locations:
  - path: shop/gateway.py
    line: 40
  origin:
    path: loose/review-code.json
  category: error-handling
  confidence: 90
  description: A declined refund looks like a paid one.
  suggestion: Raise `RefundFailed`.
  snippets:
  - code: |2-
          except GatewayError:
              pass
    path: shop/gateway.py
    line: 40
praise:
- text: Amounts are integers
  agent: review-code
