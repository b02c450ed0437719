# There is no `concurrency`, which would cancel a sweep for any label. The plan job decides, and cancels.
name: Run Sweep

on:
  pull_request:
    types: [opened, reopened, synchronize, labeled, unlabeled, ready_for_review, closed]
  push:
    branches: [main]
  schedule:
    - cron: '43 2 * * *' # sweeps the setting `schedule.configs`, if it names any

permissions: {}

jobs:
  sweep:
    name: sweep
    uses: ./.github/workflows/sweep-stages.yml
    permissions:
      actions: write # to cancel an older sweep
      contents: read
      pull-requests: write # the comment
    secrets:
      HF_TOKEN: ${{ secrets.HF_TOKEN }}
      SWEEPGATE_CHECKOUT_TOKEN: ${{ secrets.SWEEPGATE_CHECKOUT_TOKEN }}
      SWEEPGATE_INGEST_TOKEN: ${{ secrets.SWEEPGATE_INGEST_TOKEN }}
      SWEEPGATE_TELEMETRY_TOKEN: ${{ secrets.SWEEPGATE_TELEMETRY_TOKEN }}

  # The only job that may write to the repository. No pull request reaches it, and it runs nothing that was measured.
  history:
    name: history
    needs: sweep
    if: ${{ !cancelled() && github.event_name != 'pull_request' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      actions: read # the plan and the results
      contents: write # the data branch
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false, sparse-checkout: .github }
      - uses: ./.github/sweepgate/actions/history
        with:
          digest: ${{ needs.sweep.outputs.plan-digest }}
