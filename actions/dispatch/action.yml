name: sweepgate dispatch
description: Checks a targeted run, passes the capacity gate, starts e2e-tests.yml and perhaps watches it. It needs a checkout.
inputs:
  generate-cli-command:
    description: What to run, such as `test-config --config-keys KEY`. It is split into words and given to no shell.
  changelog-base-ref:
    description: Or run the changelog entries added since this revision.
  ref:
    description: The commit, branch or tag to measure. By default the head of `pr`, else the checkout's commit.
  test-name:
    description: A name for the run.
  pr:
    description: The number of the pull request to report on.
  sweep-label:
    description: Run as under this primary label. With only `pr`, it is that pull request's sweep.
  carry-over:
    description: With `true`, a pull request's sweep runs only the jobs that changed or did not pass.
  fail-fast:
    description: With `true`, the other jobs are cancelled when one fails.
  trim-conc:
    description: With `true`, only the lowest concurrency of each topology runs.
  all-evals:
    description: With `true`, every row that can be is evaluated.
  evals-only:
    description: With `true`, no throughput job runs.
  agentx-fast:
    description: With `true`, agentic runs are shortened.
  duration-override:
    description: Seconds for each agentic run.
  eval-limit:
    description: The most samples of an eval.
  eval-framework:
    description: Another eval framework.
  eval-suite:
    description: Another eval suite.
  swebench-gen-mode:
    description: How SWE-bench answers are made, `single-shot` or `agentic`.
  require-power:
    description: With `true`, jobs get `REQUIRE_POWER=1`, and one whose result script fails has failed.
  power-producer-sha:
    description: The srt-slurm commit that must have measured the power.
  klaud-run:
    description: With `true`, the jobs are marked as background work.
  gate:
    description: With `false`, the capacity gate is left to the run.
    default: 'true'
  wait:
    description: How long to wait for a busy cluster, such as `20m`. By default, not at all.
  telemetry-token:
    description: The bearer token for the capacity telemetry.
  watch:
    description: With `true`, the step lasts until every job has ended, and fails unless the run passed.
  poll-seconds:
    description: The pause between looks at a watched run, for each 100 of its jobs. By default 30.
  cancel-after:
    description: A watched run is cancelled once so many jobs in a row fail for one cause. By default 3; with 0, never.
  dry-run:
    description: With `true`, everything is done but starting the run.
  token:
    description: 'With `actions: write` and `contents: read`; with `pr`, also `pull-requests: write`.'
    default: ${{ github.token }}
  preset:
    description: Overrules the preset in the settings file.
  working-directory:
    description: The repository's folder.
outputs:
  run-id:
    description: The id of the run that was started.
  run-url:
    description: Its page.
  head:
    description: The measured commit.
  conclusion:
    description: How a watched run ended, in GitHub's words, such as `success`.
  cause:
    description: The id of the cause for which a watched run was cancelled early.
runs:
  using: node24
  main: ../../dist/actions/dispatch.js
