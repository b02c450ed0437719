name: sweepgate conclude
description: Writes how a sweep ended to the pull request's comment, and fails unless it passed.
inputs:
  plan:
    description: The plan's file.
    default: .sweepgate/plan.json
  results:
    description: The folder into which the gates' artifacts were downloaded.
    default: .sweepgate/results
  report:
    description: The report.json of actions/report, if it wrote one.
  plan-result:
    description: How the plan job ended, as `needs` says it.
  gate-result:
    description: How the capacity gate ended.
  stage-result:
    description: How staging ended.
  fetch-result:
    description: How the download of the outcomes ended.
  report-result:
    description: How the step of actions/report ended.
  save-result:
    description: How the upload of the report's artifacts ended.
  token:
    description: Needs `actions` and `pull-requests` write.
    default: ${{ github.token }}
outputs:
  state:
    description: '`passed`, `failed`, `cancelled`, `deferred` or `reused`.'
runs:
  using: node24
  main: ../../dist/actions/conclude.js
