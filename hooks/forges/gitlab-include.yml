include:
  - local: .gitlab/rematch.yml
