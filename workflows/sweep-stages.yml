# The stages of every sweep and targeted run. The plan job decides; the others do what its outputs say.
name: Sweep stages

on:
  workflow_call:
    inputs:
      request: { type: string, description: The inputs of e2e-tests.yml as JSON }
    outputs:
      plan-digest:
        value: ${{ jobs.plan.outputs.plan-digest }}
    secrets:
      HF_TOKEN: { required: false }
      SWEEPGATE_CHECKOUT_TOKEN: { required: false }
      SWEEPGATE_INGEST_TOKEN: { required: false }
      SWEEPGATE_TELEMETRY_TOKEN: { required: false }

permissions: {}

jobs:
  plan:
    name: plan
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      actions: write # to cancel an older sweep
      contents: read
      pull-requests: write # the comment
    outputs:
      plan: ${{ steps.plan.outputs.plan }}
      plan-digest: ${{ steps.plan.outputs.plan-digest }}
      reused-run: ${{ steps.plan.outputs.reused-run }}
      sinfo-gates: ${{ steps.plan.outputs.sinfo-gates }}
      telemetry-gates: ${{ steps.plan.outputs.telemetry-gates }}
      stages: ${{ steps.plan.outputs.stages }}
      canary: ${{ steps.plan.outputs.canary }}
      shard-numbers: ${{ steps.plan.outputs.shard-numbers }}
      last-shard-numbers: ${{ steps.plan.outputs.last-shard-numbers }}
      shards: ${{ steps.plan.outputs.shards }}
      fail-fast: ${{ steps.plan.outputs.fail-fast }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - id: plan
        uses: ./.github/sweepgate/actions/plan
        with:
          request: ${{ inputs.request }}
          last-shards: true
          upload: true

  # GitHub fails an empty matrix, hence the comparisons with '[]'.
  gate:
    name: capacity of ${{ matrix.cluster }}
    needs: plan
    if: needs.plan.outputs.sinfo-gates != '[]'
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.sinfo-gates) }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 330
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false, sparse-checkout: .github }
      - uses: ./.github/sweepgate/actions/download-plan
        with: { digest: '${{ needs.plan.outputs.plan-digest }}' }
      - uses: ./.github/sweepgate/actions/capacity
        with:
          plan: .sweepgate/plan.json
          cluster: ${{ matrix.cluster }}
          artifact: ${{ matrix.artifact }}

  # A job of its own, because a runner is sent every secret that its job names.
  telemetry:
    name: capacity of ${{ matrix.cluster }}
    needs: plan
    if: needs.plan.outputs.telemetry-gates != '[]'
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.telemetry-gates) }}
    runs-on: ubuntu-latest
    timeout-minutes: 330
    environment: { name: sweep, deployment: false }
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false, sparse-checkout: .github }
      - uses: ./.github/sweepgate/actions/download-plan
        with: { digest: '${{ needs.plan.outputs.plan-digest }}' }
      - uses: ./.github/sweepgate/actions/capacity
        with:
          plan: .sweepgate/plan.json
          cluster: ${{ matrix.cluster }}
          artifact: ${{ matrix.artifact }}
          telemetry-token: ${{ secrets.SWEEPGATE_TELEMETRY_TOKEN }}

  admitted:
    name: admitted
    needs: [plan, gate, telemetry]
    if: >-
      !cancelled() && !contains(needs.*.result, 'failure') && !contains(needs.*.result, 'cancelled')
      && (needs.gate.result == 'success' || needs.telemetry.result == 'success')
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: write # the comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false, sparse-checkout: .github }
      - uses: ./.github/sweepgate/actions/download-plan
        with: { digest: '${{ needs.plan.outputs.plan-digest }}' }
      - uses: ./.github/sweepgate/actions/announce
        with: { admitted: true }

  # A stage with nothing to do is skipped, which by default would skip all that follow. So each says what stops it.
  stage:
    name: images on ${{ matrix.cluster }}
    needs: [plan, gate, telemetry]
    if: >-
      !cancelled() && !contains(needs.*.result, 'failure') && !contains(needs.*.result, 'cancelled')
      && needs.plan.outputs.stages != '[]'
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.stages) }}
    runs-on: ${{ matrix.runs-on }}
    timeout-minutes: 720
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false, sparse-checkout: .github }
      - uses: ./.github/sweepgate/actions/download-plan
        with: { digest: '${{ needs.plan.outputs.plan-digest }}' }
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { ref: '${{ matrix.commit }}', path: measured, persist-credentials: false }
      - uses: ./.github/sweepgate/actions/stage
        with:
          plan: .sweepgate/plan.json
          cluster: ${{ matrix.cluster }}
          working-directory: measured

  canary:
    name: canary
    needs: [plan, gate, telemetry, stage]
    if: >-
      !cancelled() && !contains(needs.*.result, 'failure') && !contains(needs.*.result, 'cancelled')
      && needs.plan.outputs.canary != ''
    uses: ./.github/workflows/sweep-shard.yml
    with:
      shard: ${{ needs.plan.outputs.canary }}
    permissions:
      contents: read
    secrets:
      HF_TOKEN: ${{ secrets.HF_TOKEN }}
      SWEEPGATE_CHECKOUT_TOKEN: ${{ secrets.SWEEPGATE_CHECKOUT_TOKEN }}

  shards:
    name: shard ${{ matrix.number }}
    needs: [plan, gate, telemetry, stage, canary]
    if: >-
      !cancelled() && !contains(needs.*.result, 'failure') && !contains(needs.*.result, 'cancelled')
      && needs.plan.outputs.shard-numbers != '[]'
    strategy:
      fail-fast: ${{ fromJSON(needs.plan.outputs.fail-fast) }}
      matrix:
        number: ${{ fromJSON(needs.plan.outputs.shard-numbers) }}
    uses: ./.github/workflows/sweep-shard.yml
    with:
      shard: ${{ toJSON(fromJSON(needs.plan.outputs.shards)[matrix.number]) }}
    permissions:
      contents: read
    secrets:
      HF_TOKEN: ${{ secrets.HF_TOKEN }}
      SWEEPGATE_CHECKOUT_TOKEN: ${{ secrets.SWEEPGATE_CHECKOUT_TOKEN }}

  # These start however the other shards ended.
  last-shards:
    name: shard ${{ matrix.number }}
    needs: [plan, gate, telemetry, stage, canary, shards]
    if: >-
      !cancelled() && needs.plan.result == 'success' && needs.plan.outputs.last-shard-numbers != '[]'
      && contains('success skipped', needs.gate.result) && contains('success skipped', needs.stage.result)
      && contains('success skipped', needs.telemetry.result) && contains('success skipped', needs.canary.result)
    strategy:
      fail-fast: ${{ fromJSON(needs.plan.outputs.fail-fast) }}
      matrix:
        number: ${{ fromJSON(needs.plan.outputs.last-shard-numbers) }}
    uses: ./.github/workflows/sweep-shard.yml
    with:
      shard: ${{ toJSON(fromJSON(needs.plan.outputs.shards)[matrix.number]) }}
    permissions:
      contents: read
    secrets:
      HF_TOKEN: ${{ secrets.HF_TOKEN }}
      SWEEPGATE_CHECKOUT_TOKEN: ${{ secrets.SWEEPGATE_CHECKOUT_TOKEN }}

  # A job that times out also ends as `cancelled`. Only this condition says whether the run itself was cancelled.
  stopped:
    name: run was cancelled
    needs: [plan, gate, telemetry, stage, canary, shards, last-shards]
    if: cancelled() && needs.plan.outputs.plan != ''
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - run: echo 'The run was cancelled.'

  # `needs` as a whole is never passed on: with the shards in it, it outgrows an environment variable.
  report:
    name: report
    needs: [plan, gate, telemetry, admitted, stage, canary, shards, last-shards, stopped]
    if: always() && needs.plan.outputs.plan != ''
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      actions: write # to read earlier runs, and to dispatch the follow-up of a /sweep
      contents: read
      pull-requests: write # the comment
    outputs:
      saved: ${{ steps.save.outcome }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false, sparse-checkout: .github }
      - id: plan
        uses: ./.github/sweepgate/actions/download-plan
        with: { digest: '${{ needs.plan.outputs.plan-digest }}' }
      - id: report
        if: >-
          needs.canary.result != 'skipped' || needs.shards.result != 'skipped' || needs.last-shards.result != 'skipped'
          || (needs.plan.outputs.canary == '' && needs.plan.outputs.shards == '{}')
        uses: ./.github/sweepgate/actions/report
        with:
          plan: .sweepgate/plan.json
          reused-run: ${{ needs.plan.outputs.reused-run }}
          run-cancelled: ${{ needs.stopped.result != 'skipped' }}
      - id: save
        if: always() && steps.report.outputs.verdict != ''
        uses: ./.github/sweepgate/actions/save-report
        with:
          baseline-artifact: ${{ steps.report.outputs.baseline-artifact }}
      - if: always() && steps.plan.outcome == 'success'
        uses: ./.github/sweepgate/actions/conclude
        with:
          plan-result: ${{ needs.plan.result }}
          gate-result: ${{ needs.gate.result }}
          telemetry-result: ${{ needs.telemetry.result }}
          stage-result: ${{ needs.stage.result }}
          run-cancelled: ${{ needs.stopped.result != 'skipped' }}
          report-result: ${{ steps.report.outcome }}
          save-result: ${{ steps.save.outcome }}
          report: ${{ steps.report.outputs.report }}

  # A job of its own, so that its environment can keep the token to the default branch.
  ingest:
    name: ingest
    needs: [plan, report]
    if: ${{ !cancelled() && github.event_name == 'push' && needs.report.outputs.saved == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: ingest
    permissions:
      actions: read # the artifacts that are handed on
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false, sparse-checkout: .github }
      - uses: ./.github/sweepgate/actions/download-plan
        with: { digest: '${{ needs.plan.outputs.plan-digest }}' }
      - uses: ./.github/sweepgate/actions/ingest
        with:
          plan: .sweepgate/plan.json
          ingest-token: ${{ secrets.SWEEPGATE_INGEST_TOKEN }}
