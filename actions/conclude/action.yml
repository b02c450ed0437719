name: sweepgate conclude
description: Writes how a sweep ended to the pull request's comment, and fails unless it passed. A comment that can't be written is a warning.
inputs:
  plan:
    description: The plan's file.
    default: .sweepgate/plan.json
  results:
    description: The folder for the gates' artifacts.
    default: .sweepgate/results
  report:
    description: The report.json of actions/report, if it wrote one.
  plan-result:
    description: How the plan job ended, as `needs` says it.
  gate-result:
    description: How the capacity gate ended.
  telemetry-result:
    description: How the capacity gate on telemetry ended, if that is a job of its own.
  stage-result:
    description: How staging ended.
  fetch-result:
    description: How the download of the outcomes ended, if that is a step of its own.
  report-result:
    description: How the step of actions/report ended.
  save-result:
    description: How the upload of the report's artifacts ended.
  run-cancelled:
    description: Whether the run itself was cancelled. With `false`, a job that ended as cancelled has timed out, and counts as failed.
  token:
    description: Needs `actions` and `pull-requests` write.
    default: ${{ github.token }}
outputs:
  state:
    description: '`passed`, `failed`, `cancelled`, `deferred` or `reused`.'
runs:
  using: node24
  main: ../../dist/actions/conclude.js
