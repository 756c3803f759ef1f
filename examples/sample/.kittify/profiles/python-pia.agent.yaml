profile-id: python-pia
name: Python Pia
roles: [implementer]
specializes-from: builder-bea
purpose: Builds in Python.
specialization:
  primary-focus: Typed Python
specialization-context:
  languages: [python]
  file-patterns: ["**/*.{py,pyi}"]
