# Each run takes the steps that are due and exits. `refresh.configs` in sweepgate.yaml lists the configs to refresh.
name: Refresh images

on:
  schedule:
    - cron: 17 * * * *
  workflow_dispatch:
    inputs:
      config: { type: string, description: 'Start this config now, even during its cool-down' }
      image: { type: string, description: The image for it; by default its newest release }
      dry-run: { type: boolean, description: Only say what is due }

permissions: {}

concurrency:
  group: sweepgate-refresh

jobs:
  refresh:
    name: refresh
    # Until this repository variable is set, the schedule costs no minutes.
    if: github.event_name != 'schedule' || vars.SWEEPGATE_REFRESH == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # Keep the secrets there, limited to the default branch, and no pull request can read them.
    environment: image-refresh
    permissions:
      contents: read
      pull-requests: write # the comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - id: app
        if: vars.SWEEPGATE_APP_ID != ''
        uses: actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
        with:
          app-id: ${{ vars.SWEEPGATE_APP_ID }}
          private-key: ${{ secrets.SWEEPGATE_APP_PRIVATE_KEY }}
          permission-actions: write
          permission-contents: write
          permission-pull-requests: write
      - uses: ./.github/sweepgate/actions/refresh
        with:
          token: ${{ steps.app.outputs.token || secrets.SWEEPGATE_REFRESH_TOKEN }}
          telemetry-token: ${{ secrets.SWEEPGATE_TELEMETRY_TOKEN }}
          config: ${{ inputs.config }}
          image: ${{ inputs.image }}
          dry-run: ${{ inputs.dry-run }}
