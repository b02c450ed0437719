# Up to 256 jobs on one runner label. They get no write token and call no API, so they may outlast their token.
name: Sweep shard

on:
  workflow_call:
    inputs:
      shard: { type: string, required: true, description: JSON from the plan job }
    secrets:
      HF_TOKEN: { required: false }
      SWEEPGATE_CHECKOUT_TOKEN: { required: false }

permissions: {}

jobs:
  job:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: ${{ fromJSON(inputs.shard).fail-fast }}
      max-parallel: ${{ fromJSON(inputs.shard).max-parallel }}
      matrix:
        include: ${{ fromJSON(inputs.shard).jobs }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: ${{ matrix.timeout-minutes }}
    environment: { name: sweep, deployment: false } # a deployment would add a line to the pull request for each job
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false, sparse-checkout: .github }
      - uses: ./.github/sweepgate/actions/download-plan
        with: { digest: '${{ fromJSON(inputs.shard).plan-digest }}' }
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ fromJSON(inputs.shard).commit }}
          path: measured
          submodules: ${{ fromJSON(inputs.shard).submodules }}
          lfs: ${{ fromJSON(inputs.shard).lfs }}
          token: ${{ secrets.SWEEPGATE_CHECKOUT_TOKEN || github.token }}
          persist-credentials: false
      - id: run
        uses: ./.github/sweepgate/actions/run
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
        with:
          plan: .sweepgate/plan.json
          job: ${{ matrix.id }}
          working-directory: measured
          results: .sweepgate/results
      - id: rows
        if: always() && steps.run.outcome != 'skipped'
        uses: ./.github/sweepgate/actions/collect
        with:
          plan: .sweepgate/plan.json
          job: ${{ matrix.id }}
          results: .sweepgate/results
      - if: always() && steps.run.outcome != 'skipped'
        uses: ./.github/sweepgate/actions/save-job
        with:
          job: ${{ matrix.id }}
          rows-artifact: ${{ steps.rows.outputs.artifact }}
          rows-path: ${{ steps.rows.outputs.path }}
