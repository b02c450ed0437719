# There is no `concurrency`, which would cancel a sweep for any label. The plan job decides, and cancels.
name: Run Sweep

on:
  pull_request:
    types: [opened, reopened, synchronize, labeled, unlabeled, ready_for_review, closed]
  push:
    branches: [main]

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
