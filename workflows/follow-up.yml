# Keeps the sign-off and the reuse up to date, and writes a fork's comment.
name: Follow up

# A fork's own run may not write, hence `workflow_run`. It takes no artifact from that run, and reads the pull
# request's commit only as git objects.
on: # zizmor: ignore[dangerous-triggers]
  workflow_run:
    workflows: [Check changelog, Run Sweep]
    types: [completed]
  workflow_dispatch:
    inputs:
      run-id: { type: string, required: true, description: The check or sweep to follow up }

permissions: {}

jobs:
  follow-up:
    name: follow-up
    if: github.event.workflow_run.event != 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: { name: sign-off, deployment: false } # lets you keep the team token from other branches
    permissions:
      actions: read # sweeps and their results
      contents: read
      pull-requests: write # the comment
      statuses: write # the sign-off
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/sweepgate/actions/follow-up
        with:
          run-id: ${{ inputs.run-id || github.event.workflow_run.id }}
          team-token: ${{ secrets.SWEEPGATE_TEAM_TOKEN }}
