profile-id: pia
name: Pia
roles:
- implementer
- tester
purpose: Builds
routing-priority: 60
specialization:
  primary-focus: Code
  extra: kept
specialization-context:
  languages:
  - python
mode-defaults:
- mode: a
  description: b
  use-case: c
mood: '1_000'
