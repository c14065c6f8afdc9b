version: v2
lint:
  use:
    - STANDARD
  service_suffix: Compiler
breaking:
  use:
    - FILE
