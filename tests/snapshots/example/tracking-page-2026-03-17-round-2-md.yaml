id: markdown-f4e36d5e450b
source: markdown
root: docs/reviews
path: tracking-page/2026-03-17-round-2.md
url: runs/markdown-f4e36d5e450b/index.html
title: 'Code review: tracking page, round 2'
review: tracking-page
date: '2026-03-17'
verdict: approve
verdict_basis:
  stated: Approve
  stated_by: the review
round: 2
inferred: true
agents:
- name: frontend-reviewer
  state: complete
  stated_verdict: Approve
findings:
- id: f-0a8d9a28cac8f7
  title: Carrier notes are inserted as HTML
  severity: high
  stated_severity: High
  agents:
  - frontend-reviewer
  locations:
  - path: web/track.ts
    line: 9
  origin:
    path: tracking-page/2026-03-17-round-2.md
    line: 17
    end_line: 17
  details:
  - label: Status
    text: Fixed
  status: fixed
- id: f-871da86e53227d
  title: The page polls every two seconds for ever
  severity: medium
  stated_severity: Medium
  agents:
  - frontend-reviewer
  locations:
  - path: web/track.ts
    line: 12
  origin:
    path: tracking-page/2026-03-17-round-2.md
    line: 18
    end_line: 18
  details:
  - label: Status
    text: Fixed
  status: fixed
- id: f-ca676ff5aade8c
  title: New events are not announced to screen readers
  severity: low
  stated_severity: Low
  agents:
  - frontend-reviewer
  locations:
  - path: web/track.ts
    line: 6
  origin:
    path: tracking-page/2026-03-17-round-2.md
    line: 19
    end_line: 19
  details:
  - label: Status
    text: Fixed
  status: fixed
- id: f-9d041504e173e6
  title: Tracking links still use sequential ids
  severity: medium
  stated_severity: Medium
  agents:
  - frontend-reviewer
  locations:
  - path: web/track.ts
    line: 4
  origin:
    path: tracking-page/2026-03-17-round-2.md
    line: 23
    end_line: 34
  description: |-
    Parcel ids can still be guessed by counting, which reveals each parcel's town and delivery time.

    ```typescript
    const response = await fetch(`/api/track/${id}`)
    ```
  suggestion: Address the page by a random token, not by the row id.
  snippets:
  - code: const response = await fetch(`/api/track/${id}`)
    path: web/track.ts
    line: 4
    language: typescript
reports:
- title: 'Code review: tracking page, round 2'
  path: tracking-page/2026-03-17-round-2.md
  agent: frontend-reviewer
