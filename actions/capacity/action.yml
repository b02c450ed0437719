name: sweepgate capacity
description: Waits until the clusters can take a plan's jobs, and fails if they can't.
inputs:
  plan:
    description: The plan.json file, relative to the workspace.
    required: true
  cluster:
    description: The id of one cluster. By default, every cluster of the plan.
  wait:
    description: How long to wait for a busy cluster, such as `0s` or `90m`. By default, the setting `capacity.wait-minutes`.
  telemetry:
    description: The URL or file of the telemetry. By default, the setting `capacity.telemetry`.
  telemetry-token:
    description: The bearer token for the telemetry.
  output-file:
    description: Write the verdicts there as JSON, also when the gate is closed.
  artifact:
    description: Upload the verdicts under this name, also when the gate is closed.
outputs:
  verdict:
    description: '`ready`, `busy`, `impossible` or `unknown`. The step succeeds only for the first.'
  reason:
    description: Why, on one line. It has node counts only where the setting `capacity.show-counts` allows.
runs:
  using: node24
  main: ../../dist/actions/capacity.js
