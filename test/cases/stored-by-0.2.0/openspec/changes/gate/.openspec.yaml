schema: spec-driven
phase: needs-human
priorPhase: coded
escalatedAt: '2027-01-02T19:21:36.851Z'
