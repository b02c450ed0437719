name: End-to-End Tests
run-name: e2e Test - ${{ inputs.test-name || inputs.generate-cli-command || inputs.changelog-head-ref }} ${{ inputs.dispatch-id }}

on:
  workflow_dispatch:
    inputs: &inputs
      test-name: { type: string, description: A name for the run }
      ref: { type: string, description: 'The commit, branch or tag to measure' }
      generate-cli-command: { type: string, description: 'What to run, such as: test-config --config-keys KEY' }
      changelog-base-ref: { type: string, description: Or run the changelog entries added since this revision }
      changelog-head-ref: { type: string, description: The revision that has those entries }
      fail-fast: { type: boolean, description: Cancel the other jobs when one fails }
      trim-conc: { type: boolean, description: Only the lowest concurrency of each topology }
      all-evals: { type: boolean, description: Evaluate every row that can be }
      evals-only: { type: boolean, description: No throughput jobs }
      agentx-fast: { type: boolean, description: Shorten the agentic runs }
      duration-override: { type: string, description: Seconds for each agentic run }
      eval-limit: { type: string, description: The most samples of an eval }
      eval-framework: { type: string, description: Another eval framework }
      eval-suite: { type: string, description: Another eval suite }
      swebench-gen-mode: { type: string, description: 'How SWE-bench answers are made: single-shot or agentic' }
      require-power: { type: boolean, description: Jobs get REQUIRE_POWER=1 and their result script must pass }
      power-producer-sha: { type: string, description: The srt-slurm commit that must have measured the power }
      pr-labels-json: { type: string, description: Has no effect; older callers send it }
      klaud-run: { type: boolean, description: Mark the jobs as background work }
      pr: { type: string, description: The pull request to report on }
      sweep-label: { type: string, description: Run as under this primary label }
      carry-over: { type: boolean, description: In a pull request's sweep only run what changed or did not pass }
      dispatch-id: { type: string, description: Lets `sweepgate dispatch` find this run }
  workflow_call:
    inputs: *inputs

permissions: {}

jobs:
  e2e:
    name: e2e
    uses: ./.github/workflows/sweep-stages.yml
    with:
      request: ${{ toJSON(inputs) }}
    permissions:
      actions: write # to cancel an older sweep
      contents: read
      pull-requests: write # the comment
    secrets:
      HF_TOKEN: ${{ secrets.HF_TOKEN }}
      SWEEPGATE_CHECKOUT_TOKEN: ${{ secrets.SWEEPGATE_CHECKOUT_TOKEN }}
      SWEEPGATE_TELEMETRY_TOKEN: ${{ secrets.SWEEPGATE_TELEMETRY_TOKEN }}
