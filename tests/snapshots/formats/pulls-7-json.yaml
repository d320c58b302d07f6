id: github-59e64357eb60
source: github
root: docs/reviews
path: pulls/7.json
url: runs/github-59e64357eb60/index.html
title: '#8 Retry refunds (coderabbit)'
review: acme/shop#8
date: '2026-03-02T10:00:00Z'
partial: true
branch: retry
commit: ab12cd3000000000000000000000000000000000
agents:
- name: coderabbit
  state: complete
findings:
- id: f-a33cc113d68ed7
  title: The refund is sent twice when the gateway times out
  severity: unknown
  stated_id: discussion_r1
  agents:
  - coderabbit
  locations:
  - path: src/pay.py
    line: 31
  origin:
    path: pulls/7.json
  description: The refund is sent twice when the gateway times out.
  snippets:
  - code: '    retry(send, order)'
    path: src/pay.py
    line: 31
  thread:
    url: https://github.com/acme/shop/pull/8#discussion_r1
    resolved: false
