id: markdown-72c6e70c966a
source: markdown
root: docs/reviews
path: tracking-page/2026-03-10-round-1.md
url: runs/markdown-72c6e70c966a/index.html
title: 'Code review: tracking page, round 1'
review: tracking-page
date: '2026-03-10'
verdict: request_changes
verdict_basis:
  stated: Request changes
  stated_by: the review
round: 1
inferred: true
agents:
- name: frontend-reviewer
  state: complete
  stated_verdict: Request changes
findings:
- id: f-145cfd51692d6f
  title: Carrier notes are inserted as HTML
  severity: high
  stated_severity: High
  agents:
  - frontend-reviewer
  locations:
  - path: web/track.ts
    line: 9
  origin:
    path: tracking-page/2026-03-10-round-1.md
    line: 15
    end_line: 26
  description: |-
    A driver's note such as `<img src=x onerror=...>` runs in the recipient's browser.

    ```typescript
    item.innerHTML = `${event.time} ${event.note}`
    ```
  suggestion: Set `textContent` instead.
  snippets:
  - code: item.innerHTML = `${event.time} ${event.note}`
    path: web/track.ts
    line: 9
    language: typescript
- id: f-9a8febe8aa9aa6
  title: Tracking links use guessable ids
  severity: medium
  stated_severity: Medium
  agents:
  - frontend-reviewer
  locations:
  - path: web/track.ts
    line: 4
  origin:
    path: tracking-page/2026-03-10-round-1.md
    line: 27
    end_line: 38
  description: |-
    Parcel ids are sequential, so anyone can count upwards and read each parcel's town and delivery time.

    ```typescript
    const response = await fetch(`/api/track/${id}`)
    ```
  suggestion: Address the page by a random token, not by the row id.
  snippets:
  - code: const response = await fetch(`/api/track/${id}`)
    path: web/track.ts
    line: 4
    language: typescript
- id: f-71efd60326c152
  title: The page polls every two seconds for ever
  severity: medium
  stated_severity: Medium
  agents:
  - frontend-reviewer
  locations:
  - path: web/track.ts
    line: 12
  origin:
    path: tracking-page/2026-03-10-round-1.md
    line: 39
    end_line: 50
  description: |-
    Each call starts another timer, and none stops after delivery.

    ```typescript
    setInterval(() => showParcel(id, list), 2000)
    ```
  suggestion: Poll once a minute, and stop on delivery.
  snippets:
  - code: setInterval(() => showParcel(id, list), 2000)
    path: web/track.ts
    line: 12
    language: typescript
- id: f-e3931f7f913ea8
  title: New events are not announced to screen readers
  severity: low
  stated_severity: Low
  agents:
  - frontend-reviewer
  locations:
  - path: web/track.ts
    line: 6
  origin:
    path: tracking-page/2026-03-10-round-1.md
    line: 51
    end_line: 62
  description: |-
    The list changes without a live region.

    ```typescript
    list.replaceChildren()
    ```
  suggestion: Give the list `aria-live="polite"`.
  snippets:
  - code: list.replaceChildren()
    path: web/track.ts
    line: 6
    language: typescript
reports:
- title: 'Code review: tracking page, round 1'
  path: tracking-page/2026-03-10-round-1.md
  agent: frontend-reviewer
