id: json-ff557151cc36
source: json
root: docs/reviews
path: notes/2026-03-04.json
url: runs/json-ff557151cc36/index.html
title: notes/2026-03-04
review: notes/2026-03-04
date: '2026-03-04'
agents:
- name: reviewer
  state: complete
findings:
- id: f-5add8a01f112fc
  title: Café total is wrong
  severity: high
  stated_severity: high
  stated_id: R1
  agents:
  - reviewer
  locations:
  - path: src/rates.py
    line: 7
  origin:
    path: notes/2026-03-04.json
- id: f-01b525970b0f30
  title: Slow
  severity: low
  stated_severity: P3
  agents:
  - reviewer
  locations:
  - path: src/bulk.py
    line: 3
    end_line: 9
  origin:
    path: notes/2026-03-04.json
  confidence: 80
  status: fixed
