id: sarif-20b39689d1c8
source: sarif
root: docs/reviews
path: scans/lint.sarif
url: runs/sarif-20b39689d1c8/index.html
title: Scan by lint (main)
review: lint (main)
date: '2026-03-02T08:00:00Z'
branch: main
commit: 9f2c4e7a9f2c4e7a9f2c4e7a9f2c4e7a9f2c4e7a
agents:
- name: lint
  state: complete
findings:
- id: f-f996173626975d
  title: Café import is unused
  severity: low
  stated_severity: note
  agents:
  - lint
  locations:
  - path: src/a.py
    line: 3
  origin:
    path: scans/lint.sarif
  category: F401
  details:
  - label: Rule
    text: '`F401`'
  status: rejected
  ruling: Suppressed, with no reason given.
  rule: F401
- id: f-bedd2b34939ef6
  title: Query built from name
  severity: high
  stated_severity: '8.1'
  agents:
  - lint
  locations:
  - path: src/rates.py
    line: 4
    end_line: 6
  origin:
    path: scans/lint.sarif
  category: security
  suggestion: Bind the value.
  snippets:
  - code: run(query + name)
    path: src/rates.py
    line: 4
  details:
  - label: Rule
    text: '[`S608`](https://example.com/rules/S608): SQL built from a string'
  - label: Tags
    text: security
  rule: S608
  fingerprints:
  - 6f4bba4608a2db85fc6d
details:
- label: Tool version
  text: 1.2.0
