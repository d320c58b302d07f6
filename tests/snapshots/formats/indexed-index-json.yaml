id: ultra-review-569ed7bc8459
source: ultra-review
root: docs/reviews
path: indexed/20260310-090000-feat-refunds-iter1
url: runs/ultra-review-569ed7bc8459/index.html
title: feat/refunds
review: feat/refunds
date: '2026-03-10T09:05:00Z'
verdict: comment
verdict_basis:
  stated: COMMENT
  stated_by: the coordinator
  computed: comment
  reasons:
  - 'Ultra Review''s rule gives COMMENT: 1 P1 finding is open, and no P0.'
stated_id: indexed/20260310-090000-feat-refunds-iter1
round: 1
mode: all
branch: feat/refunds
declared_counts:
  critical: 0
  high: 1
  medium: 0
  low: 0
agents:
- name: review-code
  state: complete
  stated_verdict: COMMENT
  model: model-a
  duration_seconds: 1.5
  scope:
  - shop/gateway.py
- name: review-coordinator
  state: complete
  role: coordinator
findings:
- id: f-8160ec13f3d0a7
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
    path: indexed/20260310-090000-feat-refunds-iter1/SUMMARY.json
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
  candidates:
  - c1-1
candidates:
- id: c1-1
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
    path: indexed/20260310-090000-feat-refunds-iter1/review-code.json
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
