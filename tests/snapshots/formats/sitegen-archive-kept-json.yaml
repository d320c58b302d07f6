id: review-council-5a2280bac3ff
source: review-council
root: docs/reviews
path: cart-2
url: runs/review-council-5a2280bac3ff/index.html
title: cart-2
review: main
date: '2026-03-01T10:00:00Z'
verdict: request_changes
verdict_basis:
  stated: request_changes
  stated_by: the judge
  computed: request_changes
  reasons:
  - One high finding.
stated_id: cart-2
parent: cart-1
round: 2
mode: full
branch: cart
commit: abc1234
summary: One bug.
declared_counts:
  high: 1
agents:
- name: claude
  state: complete
  stated_verdict: fail
  model: model-1
  duration_seconds: 12.5
  attempts: 2
  scope:
  - src/cart.py
  summary: Read the cart.
- name: codex
  state: failed
  error_tail: timed out
- name: judge
  state: complete
  role: judge
findings:
- id: f-97c7d6a6b007bf
  title: Totals ignore the discount
  severity: high
  stated_severity: P1
  stated_id: BUG-1
  agents:
  - claude
  locations:
  - path: src/cart.py
    line: 12
  origin:
    path: report.json
  category: bug
  confidence: 90
  description: The total is summed before the discount.
  suggestion: Apply the discount first.
  snippets:
  - code: total = sum(prices)
    path: src/cart.py
    line: 12
    language: python
  details:
  - label: Impact
    text: Customers overpay.
  candidates:
  - claude-1
  ruling: Confirmed.
  fix_type: agent_prompt
  agent_prompt: Move the discount.
  manual_steps:
  - Check an invoice.
  fingerprints:
  - cart-total
  previous:
    stated_id: BUG-0
    title: Discount
    position: 1
    path: src/cart.py
candidates:
- id: claude-1
  title: Discount is lost
  severity: high
  agents:
  - claude
  origin:
    path: cart-2/claude.json
  note: Merged.
resolutions:
- subject:
    title: Slow query
  outcome: fixed
  note: Indexed.
static_tools:
- name: ruff
  status: fail
  required: true
  blocks: true
  blocking_count: 1
  hits:
  - rule: F401
    message: Unused import
    path: src/cart.py
    line: 1
    blocking: true
drift:
  stated_status: clean
  drifted: false
praise:
- text: Clear names.
  agent: claude
reports:
- title: Report
  path: cart-2/report.md
plan:
  executive_summary: Fix the total.
  prioritized_recommendations:
  - priority: 1
    title: Fix the total
    related_issue_ids:
    - f-97c7d6a6b007bf
    type: agent_eligible
  ci_gate_definition:
    max_medium_issues: 3
  stated: true
diagnostics:
- level: warning
  code: agent-timeout
  message: Timed out.
  path: cart-2
  agent: codex
  recorded: true
  root: docs/reviews
archived: true
