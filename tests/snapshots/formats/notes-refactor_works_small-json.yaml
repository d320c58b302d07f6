id: refactorstack-dcf15424c637
source: refactorstack
root: docs/reviews
path: notes/REFACTOR_WORKS_small.json
url: runs/refactorstack-dcf15424c637/index.html
title: notes/REFACTOR_WORKS_small
review: notes/REFACTOR_WORKS_small
agents:
- name: refactorstack
  state: complete
findings:
- id: f-653a8762bd3cd9
  title: Retry loop never ends
  severity: medium
  stated_severity: medium
  stated_id: A-1
  agents:
  - refactorstack
  origin:
    path: notes/REFACTOR_WORKS_small.json
- id: f-e50b5d40917709
  title: Slow
  severity: low
  stated_severity: low
  stated_id: A-2
  agents:
  - refactorstack
  origin:
    path: notes/REFACTOR_WORKS_small.json
