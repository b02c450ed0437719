# Keeps the sign-off and the reuse up to date, mends the comment, and writes a fork's.
name: Follow up

# A fork's own run may not write, hence `workflow_run`. It takes no artifact from that run, and reads the pull
# request's commit only as git objects.
on: # zizmor: ignore[dangerous-triggers]
  workflow_run:
    workflows: [Check changelog, Review events, Run Sweep]
    types: [completed]
  workflow_dispatch:
    inputs:
      run-id: { type: string, required: true, description: The run to follow up }

permissions: {}

jobs:
  follow-up:
    name: follow-up
    # Every push starts a check and a sweep, and one follow-up is enough.
    if: >-
      !contains(fromJSON('["push", "schedule"]'), github.event.workflow_run.event) && github.event.workflow_run.conclusion != 'skipped'
      && (github.event.workflow_run.name != 'Check changelog' || github.event.workflow_run.event == 'merge_group')
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: { name: sign-off, deployment: false } # lets you keep the team token from other branches
    permissions:
      actions: read # sweeps and their results
      contents: read
      pull-requests: write # the comment
      statuses: write # the sign-off
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: ./.github/sweepgate/actions/follow-up
        with:
          run-id: ${{ inputs.run-id || github.event.workflow_run.id }}
          team-token: ${{ secrets.SWEEPGATE_TEAM_TOKEN }}
