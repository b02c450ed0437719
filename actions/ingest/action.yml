name: sweepgate ingest
description: After a sweep of the default branch, fresh or reused, tells the repository in the setting `ingest.repository`. In any other run it does nothing.
inputs:
  plan:
    description: The plan.json file.
    required: true
  ingest-token:
    description: 'A token with `contents: write` on the receiving repository.'
  token:
    description: 'For this repository, with `actions: read`.'
    default: ${{ github.token }}
outputs:
  event-type:
    description: '`ingest-results` or `ingest-agentic-results`. Empty when nothing was sent.'
runs:
  using: node24
  main: ../../dist/actions/ingest.js
