id: refactorstack-8bebc37f2f59
source: refactorstack
root: docs/reviews
path: audits/REFACTOR_WORKS_2026-01-12.json
url: runs/refactorstack-8bebc37f2f59/index.html
title: Review of example/parcelpost on main
review: example/parcelpost on main
date: '2026-01-12T09:30:00Z'
verdict: request_changes
verdict_basis:
  computed: request_changes
  reasons:
  - 1 critical finding, where the gate allows none.
  - 2 high findings, where the gate allows none.
stated_id: audit-2026-01-12
branch: main
commit: a5b13df4e2eb
agents:
- name: refactorstack
  state: complete
findings:
- id: f-543b552aefeafd
  title: SQL injection in parcel search
  severity: critical
  stated_severity: critical
  stated_id: SEC-001
  agents:
  - refactorstack
  locations:
  - path: src/store.py
    line: 41
  origin:
    path: audits/REFACTOR_WORKS_2026-01-12.json
  category: Security
  description: The search term is formatted into the query, so any signed-in customer can read the parcels and addresses
    of every other account.
  snippets:
  - code: db.execute(f"SELECT * FROM parcels WHERE reference LIKE '%{term}%'")
    path: src/store.py
    line: 41
    language: python
  fix_type: manual_steps
  manual_steps:
  - Pass the search term as a bound parameter, and escape `%` and `_` in it.
- id: f-5f48c59a38c722
  title: Prices are computed in floating point
  severity: high
  stated_severity: high
  stated_id: REL-001
  agents:
  - refactorstack
  locations:
  - path: src/rates.py
    line: 18
  origin:
    path: audits/REFACTOR_WORKS_2026-01-12.json
  category: Reliability
  description: Totals are floats, so some quotes differ from the carrier's invoice by a cent and fail the nightly
    reconciliation.
  snippets:
  - code: total = round(base * 1.19 + surcharge, 2)
    path: src/rates.py
    line: 18
    language: python
  fix_type: agent_prompt
  agent_prompt: Hold amounts as integer cents, and round once, half up, when tax is added.
- id: f-b3174819f20e31
  title: Carrier request has no timeout
  severity: high
  stated_severity: high
  stated_id: REL-002
  agents:
  - refactorstack
  locations:
  - path: src/labels.py
    line: 13
  origin:
    path: audits/REFACTOR_WORKS_2026-01-12.json
  category: Reliability
  description: '`buy_label` waits for ever on a carrier that accepts the connection and goes quiet. A few such calls
    use up every worker.'
  snippets:
  - code: response = carrier.session.post("/labels", json=shipment.payload(), headers=headers)
    path: src/labels.py
    line: 13
    language: python
  fix_type: agent_prompt
  agent_prompt: Pass `timeout=(3, 20)` to `session.post`, and treat a timeout as a failed attempt.
- id: f-dc7176acf2f82b
  title: Zone table is defined twice
  severity: medium
  stated_severity: medium
  stated_id: MAI-001
  agents:
  - refactorstack
  locations:
  - path: src/rates.py
    line: 31
  origin:
    path: audits/REFACTOR_WORKS_2026-01-12.json
  category: Maintainability
  description: The quote and the invoice each have a copy of the zone table, and the copies already disagree about
    Ireland.
  snippets:
  - code: 'ZONES = {"US": 1, "CA": 2, "GB": 3}'
    path: src/rates.py
    line: 31
    language: python
  fix_type: agent_prompt
  agent_prompt: Keep one zone table, and import it in both places.
- id: f-17fd2613f9e779
  title: Postcode check accepts only US ZIP codes
  severity: medium
  stated_severity: medium
  stated_id: REL-003
  agents:
  - refactorstack
  locations:
  - path: src/addresses.py
    line: 7
    end_line: 8
  origin:
    path: audits/REFACTOR_WORKS_2026-01-12.json
  category: Reliability
  description: '`is_deliverable` rejects valid Canadian and British postcodes, although rates are quoted for both
    countries.'
  snippets:
  - code: |-
      if not re.fullmatch(r"\d{5}(-\d{4})?", address.postcode):
          return False
    path: src/addresses.py
    line: 7
    language: python
  fix_type: agent_prompt
  agent_prompt: Look the pattern up by `address.country`, and accept any postcode for a country that has none.
- id: f-167479cd3ef320
  title: Volumetric divisor is an unexplained constant
  severity: low
  stated_severity: low
  stated_id: MAI-002
  agents:
  - refactorstack
  locations:
  - path: src/rates.py
    line: 7
  origin:
    path: audits/REFACTOR_WORKS_2026-01-12.json
  category: Maintainability
  description: The `5` in `billable_grams` is one carrier's volumetric divisor. Nothing says so, and others use
    4 or 6.
  snippets:
  - code: volumetric = parcel.length * parcel.width * parcel.height // 5
    path: src/rates.py
    line: 7
    language: python
  fix_type: agent_prompt
  agent_prompt: Make the divisor a field of the carrier, named `cm3_per_gram`.
plan:
  executive_summary: Parcel search can be used to read other accounts, and must be fixed before the next release.
    Prices and carrier calls each have a fault that will show under load.
  prioritized_recommendations:
  - priority: 1
    title: Bind the search term
    description: It exposes every customer's addresses.
    related_issue_ids:
    - f-543b552aefeafd
    type: human_only
    severity: critical
  - priority: 2
    title: Put a timeout on carrier calls
    description: One slow carrier can stop the service.
    related_issue_ids:
    - f-b3174819f20e31
    type: agent_eligible
    severity: high
  - priority: 3
    title: Price in integer cents
    description: Tidy the rate code in the same change.
    related_issue_ids:
    - f-5f48c59a38c722
    - f-dc7176acf2f82b
    - f-167479cd3ef320
    type: agent_eligible
    severity: high
  - priority: 4
    title: Check postcodes by country
    description: It turns away paying customers.
    related_issue_ids:
    - f-17fd2613f9e779
    type: agent_eligible
    severity: medium
  ci_gate_definition:
    max_medium_issues: 5
  stated: true
