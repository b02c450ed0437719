# yaml-language-server: $schema=../schemas/settings.json
version: 1

recipes:
  root: examples/recipes/

jobs:
  time-limit-minutes: 5

launch:
  command: [node, examples/workload/launch.mjs]

results:
  score-floors: { toy_sums: 0.9 }
