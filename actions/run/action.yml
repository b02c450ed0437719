name: sweepgate run
description: Runs one job of a plan, and cancels whatever it started when the step ends.
inputs:
  plan:
    description: The plan.json file. Like `results`, it is relative to the workspace, not to `working-directory`.
    required: true
  job:
    description: The id of the job.
    required: true
  working-directory:
    description: The checkout of the measured commit.
  results:
    description: The folder that gets `<job id>/outcome.json`, the log and the result files.
    default: .sweepgate/results
outputs:
  verdict:
    description: '`passed`, `failed` or `cancelled`. The step succeeds only for the first.'
runs:
  using: node24
  main: ../../dist/actions/run.js
  post: ../../dist/actions/run-post.js
