name: sweepgate history
description: >-
  After a sweep of the default branch, fresh or reused, adds its results to the branch in the setting `history.branch`.
  It needs a checkout, and refuses any event but a push to the default branch and a schedule.
inputs:
  digest:
    description: The output `plan-digest` of the plan action. With it, a plan that a later job has replaced is refused.
  token:
    description: 'Needs `contents: write` and `actions: read`.'
    default: ${{ github.token }}
outputs:
  file:
    description: The file that it added. Empty when there was nothing to add.
runs:
  using: node24
  main: ../../dist/actions/history.js
