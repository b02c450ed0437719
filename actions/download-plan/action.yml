name: sweepgate download-plan
description: Downloads this run's plan to .sweepgate/plan.json, and fails if a job has changed it.
inputs:
  digest:
    description: The output `plan-digest` of actions/plan.
    required: true
runs:
  using: node24
  main: ../../dist/actions/download-plan.js
