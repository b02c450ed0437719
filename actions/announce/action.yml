name: sweepgate announce
description: Says in the pull request's comment that a sweep is waiting for capacity, or running.
inputs:
  plan:
    description: The plan's file.
    default: .sweepgate/plan.json
  admitted:
    description: The capacity gate has been passed.
    default: 'false'
  token:
    description: Needs `pull-requests` write.
    default: ${{ github.token }}
runs:
  using: node24
  main: ../../dist/actions/announce.js
