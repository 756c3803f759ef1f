spec_kitty:
  version: 4.0.0
  schema_version: 3
