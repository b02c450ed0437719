# Each run takes the steps that are due and exits. It is idle until `refresh.configs` in sweepgate.yaml lists some configs.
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
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # Keep the secrets there, limited to the default branch, and no pull request can read them.
    environment: { name: image-refresh, deployment: false }
    permissions:
      contents: read
      pull-requests: write # the comment
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: app
        if: vars.SWEEPGATE_APP_ID != ''
        uses: actions/create-github-app-token@v3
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
