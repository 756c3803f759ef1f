schema_version: 1
mission_id: 01KQQSCWP7HAJRR93F98AESKH4
mission_slug: 001-demo
policy_source: {}
findings_status: ran_no_findings
generator_version: worklanes
mission_number: null
friendly_name: ''
mission_type: software-dev
target_branch: main
created_at: '2027-01-02T11:35:12.668000+00:00'
created_by:
  kind: agent
  id: agent
provenance:
  kind: synthesize_fabricate
  invoked_at: '2027-01-02T11:35:12.668000+00:00'
  policy_resolved_from: {}
  command: createRetrospective
helped: []
not_helpful: []
gaps: []
proposals: []
evidence_refs: []
provenance_history: []
