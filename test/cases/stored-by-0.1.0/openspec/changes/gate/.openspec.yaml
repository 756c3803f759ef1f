phase: needs-human
schema: spec-driven
priorPhase: coded
escalatedAt: '2027-01-02T11:35:12.699Z'
