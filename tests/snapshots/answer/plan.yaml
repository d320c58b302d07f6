executive_summary: |-
  **14 issues are open** after 15 runs: 1 critical, 3 high, 6 medium and 4 low. 2 came back after being closed. Closed so far: 6 fixed, 13 not reported again and 1 rejected.

  The plan has 9 steps, of which a coding agent can take 7. Start with step 1, the critical-severity work.

  Kept out of the ranking: 1 that needs a human look.
prioritized_recommendations:
- priority: 1
  title: Unsigned webhooks pass the signature check
  description: Return `False` when the header is missing, and give the sandbox carrier a secret of its own. Add
    a test that posts an unsigned event and expects 401.
  related_issue_ids:
  - f-6839a651d0da13
  type: human_only
  severity: critical
  reasons:
  - critical severity
  - came back after it was closed
  - may bear on security
  - found by 2 agents
  - reported in 2 runs
  - 92% confidence
  - first seen 114 days before the newest run
  type_reason: It may bear on security, where a fix can pass its tests and leave a hole.
- priority: 2
  title: Carrier request lost its timeout in the move to a shared session (and 1 more in `labels.py`)
  description: 'Fix these 2 issues in one file together: 1 high and 1 medium.'
  related_issue_ids:
  - f-b3174819f20e31
  - f-b60764cff61eb1
  type: agent_eligible
  severity: high
  reasons:
  - high severity
  - came back after it was closed
  - found by 3 agents
  - reported in 3 runs
  - 88% confidence
  - first seen 122 days before the newest run
  - 2 issues in one file
  type_reason: The review says where it is and how to fix it.
- priority: 3
  title: Paid labels are lost when a later row fails (and 2 more in `bulk.py`)
  description: 'Fix these 3 issues in one file together: 1 high and 2 medium.'
  related_issue_ids:
  - f-424844781d55c3
  - f-a3e5029000258f
  - f-8f6b88ac2e048f
  type: agent_eligible
  severity: high
  reasons:
  - high severity
  - found by 2 agents
  - reported in 2 runs
  - 89% confidence
  - first seen 3 days before the newest run
  - 3 issues in one file
  type_reason: The review says where it is and how to fix it.
- priority: 4
  title: Rate cache key leaves out the currency
  description: |-
    Add `currency` to the key, and test two quotes that differ only in currency.

    ```python
    key = (carrier.id, parcel.zone, billable_grams(parcel))
    ```
  related_issue_ids:
  - f-363b937ae5b1ed
  type: agent_eligible
  severity: high
  reasons:
  - high severity
  - first seen 22 days before the newest run
  type_reason: The review says where it is and how to fix it.
- priority: 5
  title: Stop exposing recipients
  description: Both leak where people live.
  related_issue_ids:
  - f-b7d1ddacd1d1ee
  - f-9a8febe8aa9aa6
  type: human_only
  severity: medium
  reasons:
  - medium severity
  - may bear on security
  - found by 2 agents
  - reported in 3 runs
  - first seen 99 days before the newest run
  - 2 issues that their review planned as one step
  type_reason: The review marks it as work for a person.
- priority: 6
  title: Late tracking events overwrite the parcel status
  description: Keep the time of the last applied event on the parcel, and ignore events that are older.
  related_issue_ids:
  - f-cb3956f1d24fee
  type: agent_eligible
  severity: medium
  reasons:
  - medium severity
  - found by 2 agents
  - reported in 4 runs
  - first seen 114 days before the newest run
  type_reason: The review marks it as work for an agent.
- priority: 7
  title: buy_all returns an untyped dict with a constant ok
  description: Return a `BatchResult` with `bought` and `failed` lists.
  related_issue_ids:
  - f-263c13a6b6b74a
  type: agent_eligible
  severity: low
  reasons:
  - low severity
  - reported in 2 runs
  - 77% confidence
  - first seen 3 days before the newest run
  type_reason: The review says where it is and how to fix it.
- priority: 8
  title: Unnamed volumetric divisor in billable_grams
  description: Make the divisor a field of the carrier, named `cm3_per_gram`.
  related_issue_ids:
  - f-167479cd3ef320
  type: agent_eligible
  severity: low
  reasons:
  - low severity
  - reported in 2 runs
  - first seen 122 days before the newest run
  type_reason: The review marks it as work for an agent.
- priority: 9
  title: Refund errors do not tell the customer what to do
  description: Raise a `RefundRefused` error with a code and the date on which the window closed.
  related_issue_ids:
  - f-e0e7776192b899
  type: agent_eligible
  severity: low
  reasons:
  - low severity
  - high confidence
  - first seen 76 days before the newest run
  type_reason: The review says where it is and how to fix it.
ci_gate_definition: {}
needs_review:
- f-9e4a55c72ee7d8
