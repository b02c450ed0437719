name: sweepgate report
description: Collects a sweep's results, compares them with a baseline and writes the report. Fails unless the sweep passed.
inputs:
  plan:
    description: The plan's file.
    required: true
  results:
    description: A folder with the jobs' outcomes, at any depth. The run's outcomes that it lacks are downloaded into it.
    default: .sweepgate/results
  output:
    description: >-
      Gets a folder for each artifact that has content: `results_bmk`, `eval_results_all`, `changelog-metadata`,
      `run-stats`, `sweep-report`, `sweep-baseline` and the rows of each carried job.
    default: .sweepgate/report
  baseline:
    description: >-
      A file or folder, `history`, `run:ID`, `runs`, `api:YYYY-MM-DD`, `api` or `none`. By default, what the pull request's first
      run compared with, else the setting `baseline.source`.
  cancelled:
    description: Jobs were cancelled, so one without an outcome has not failed. `run-cancelled` overrules it.
    default: 'false'
  run-cancelled:
    description: Whether the run itself was cancelled. With `false`, a job that ended as cancelled has timed out, and counts as failed.
  reused-run:
    description: The id of the run whose results a merge reuses. Only `changelog-metadata` and `sweep-baseline` are written then.
  token:
    description: 'Finds the baseline, with `actions: read`, `contents: read` and `pull-requests: read`.'
    default: ${{ github.token }}
outputs:
  verdict:
    description: '`passed`, `failed` or `cancelled`.'
  report:
    description: The path of report.json. Empty with `reused-run`.
  baseline-artifact:
    description: The name to upload the folder `sweep-baseline` under, which keeps the baseline frozen. May be empty.
runs:
  using: node24
  main: ../../dist/actions/report.js
