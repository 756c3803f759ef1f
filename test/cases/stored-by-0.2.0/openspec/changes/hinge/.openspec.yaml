schema: spec-driven
phase: coded
