profile-id: builder-bea
name: Builder Bea
roles: [implementer, reviewer]
routing-priority: 60
model: sonnet
purpose: Turns a work package into working code.
specialization:
  primary-focus: Small changes with tests
capabilities: [write-code, write-tests]
