profile-id: pia
name: Pia
roles:
- implementer
- tester
routing-priority: 60
specialization-context:
  languages:
  - python
mode-defaults:
- mode: a
  description: b
  use-case: c
purpose: Builds
specialization:
  primary-focus: Code
  extra: kept
mood: 1_000
