id: json-30d47522ba95
source: json
root: docs/reviews
path: notes/codex.json
url: runs/json-30d47522ba95/index.html
title: notes/codex
review: notes
date: '2026-03-03'
agents:
- name: codex
  state: complete
findings:
- id: f-831896997666ae
  title: Café total is wrong
  severity: high
  stated_severity: high
  stated_id: R1
  agents:
  - codex
  locations:
  - path: src/rates.py
    line: 7
  origin:
    path: notes/codex.json
- id: f-c83eda5e4da377
  title: Slow
  severity: low
  stated_severity: P3
  agents:
  - codex
  locations:
  - path: src/bulk.py
    line: 3
    end_line: 9
  origin:
    path: notes/codex.json
  confidence: 80
  status: fixed
