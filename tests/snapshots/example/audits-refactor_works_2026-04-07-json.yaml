id: refactorstack-82313dbd2dbe
source: refactorstack
root: docs/reviews
path: audits/REFACTOR_WORKS_2026-04-07.json
url: runs/refactorstack-82313dbd2dbe/index.html
title: Review of example/parcelpost on main
review: example/parcelpost on main
date: '2026-04-07T09:30:00Z'
verdict: approve
verdict_basis:
  computed: approve
  reasons:
  - The findings are within the limits of the run's own gate.
stated_id: audit-2026-04-07
branch: main
commit: a8d6a6c9aeac
agents:
- name: refactorstack
  state: complete
findings:
- id: f-8f247c505d7cb0
  title: Personal data of recipients is logged
  severity: medium
  stated_severity: medium
  stated_id: SEC-001
  agents:
  - refactorstack
  locations:
  - path: src/labels.py
    line: 10
  origin:
    path: audits/REFACTOR_WORKS_2026-04-07.json
  category: Security
  description: Each label purchase still writes the recipient's name and address to the log.
  snippets:
  - code: log.info("buying label for %s", shipment.recipient)
    path: src/labels.py
    line: 10
    language: python
  fix_type: manual_steps
  manual_steps:
  - Log `shipment.id` instead of the recipient.
- id: f-153001fced704b
  title: Public tracking ids can be enumerated
  severity: medium
  stated_severity: medium
  stated_id: SEC-002
  agents:
  - refactorstack
  locations:
  - path: web/track.ts
    line: 4
  origin:
    path: audits/REFACTOR_WORKS_2026-04-07.json
  category: Security
  description: Sequential parcel ids in tracking links let anyone read each parcel's town and delivery time.
  snippets:
  - code: const response = await fetch(`/api/track/${id}`)
    path: web/track.ts
    line: 4
    language: typescript
  fix_type: manual_steps
  manual_steps:
  - Address the page by a random token, not by the row id.
- id: f-351249030feaa4
  title: Late tracking events overwrite the parcel status
  severity: medium
  stated_severity: medium
  stated_id: REL-001
  agents:
  - refactorstack
  locations:
  - path: src/webhooks.py
    line: 26
    end_line: 27
  origin:
    path: audits/REFACTOR_WORKS_2026-04-07.json
  category: Reliability
  description: '`apply_event` applies events in the order in which they arrive. A delayed scan moves a delivered
    parcel back to in transit.'
  snippets:
  - code: |-
      parcel = store.parcel(event["tracking_number"])
      parcel.status = event["status"]
    path: src/webhooks.py
    line: 26
    language: python
  fix_type: agent_prompt
  agent_prompt: Keep the time of the last applied event on the parcel, and ignore events that are older.
- id: f-6905d44f536536
  title: Addresses outside the US fail the postcode check
  severity: medium
  stated_severity: medium
  stated_id: REL-002
  agents:
  - refactorstack
  locations:
  - path: src/addresses.py
    line: 7
    end_line: 8
  origin:
    path: audits/REFACTOR_WORKS_2026-04-07.json
  category: Reliability
  description: '`is_deliverable` applies the ZIP code pattern to every country, so `K1A 0B1` is refused.'
  snippets:
  - code: |-
      if not re.fullmatch(r"\d{5}(-\d{4})?", address.postcode):
          return False
    path: src/addresses.py
    line: 7
    language: python
  fix_type: agent_prompt
  agent_prompt: Look the pattern up by `address.country`, and accept any postcode for a country that has none.
- id: f-4c06f8fd698601
  title: Unnamed volumetric divisor in billable_grams
  severity: low
  stated_severity: low
  stated_id: MAI-001
  agents:
  - refactorstack
  locations:
  - path: src/rates.py
    line: 7
  origin:
    path: audits/REFACTOR_WORKS_2026-04-07.json
  category: Maintainability
  description: The constant `5` is a carrier's volumetric divisor, and is applied to all carriers.
  snippets:
  - code: volumetric = parcel.length * parcel.width * parcel.height // 5
    path: src/rates.py
    line: 7
    language: python
  fix_type: agent_prompt
  agent_prompt: Make the divisor a field of the carrier, named `cm3_per_gram`.
plan:
  executive_summary: Nothing critical or high is left from January. Two of the remaining problems concern personal
    data.
  prioritized_recommendations:
  - priority: 1
    title: Stop exposing recipients
    description: Both leak where people live.
    related_issue_ids:
    - f-8f247c505d7cb0
    - f-153001fced704b
    type: human_only
    severity: medium
  - priority: 2
    title: Order tracking events by time
    description: Customers see a wrong status.
    related_issue_ids:
    - f-351249030feaa4
    type: agent_eligible
    severity: medium
  - priority: 3
    title: Check postcodes by country
    description: Open since January.
    related_issue_ids:
    - f-6905d44f536536
    type: agent_eligible
    severity: medium
  ci_gate_definition:
    max_medium_issues: 5
  stated: true
