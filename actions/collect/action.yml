name: sweepgate collect
description: Turns one job's result files into the artifact that the viewer reads. It uses no token and no network.
inputs:
  plan:
    description: The plan's file.
    required: true
  job:
    description: The job's id.
    required: true
  results:
    description: The folder that actions/run wrote to.
    default: .sweepgate/results
  output:
    description: The folder in which the artifact's folder is made.
    default: .sweepgate/rows
outputs:
  artifact:
    description: The name to upload it under, `bmk_<job>`, `bmk_agentic_<job>` or `eval_<job>`. Empty for a job without rows.
  path:
    description: The artifact's folder.
runs:
  using: node24
  main: ../../dist/actions/collect.js
