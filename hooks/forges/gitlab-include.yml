include:
  - local: .gitlab/rematch.yml@MORE@
