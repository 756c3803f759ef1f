schema: spec-driven
phase: needs-human
priorPhase: coded
