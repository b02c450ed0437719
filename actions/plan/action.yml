name: sweepgate plan
description: >-
  Checks a pull request, push or dispatch, decides whether to sweep, cancels an older sweep, and writes the plan and the comment.
  It reads the measured commit as git objects and executes none of it.
inputs:
  token:
    description: Needs `actions` and `pull-requests` write, and `contents` read.
    default: ${{ github.token }}
  preset:
    description: Overrules the preset in the settings file.
  request:
    description: The inputs of e2e-tests.yml as JSON, whether it was dispatched or called. Without them, the event decides.
  last-shards:
    description: Whether the workflow runs `last-shard-numbers`. If not, `shard-numbers` has all shards.
    default: 'false'
  upload:
    description: Upload the plan, and the results that it carries over. Without this, nothing is carried over.
    default: 'false'
outputs:
  decision:
    description: '`sweep`, `dispatch`, `reuse`, `cancel`, `check-only` or `nothing`.'
  plan:
    description: The file .sweepgate/plan.json; empty when no later job has anything to do.
  plan-digest:
    description: The SHA-256 of that file, for actions/download-plan.
  reused-run:
    description: The run whose results a merge reuses; otherwise empty.
  gates:
    description: A JSON list of matrix items, one for each cluster whose capacity is checked.
  sinfo-gates:
    description: Those of `gates` that ask Slurm, on a control runner.
  telemetry-gates:
    description: Those of `gates` that read the telemetry.
  stages:
    description: A JSON list of matrix items, one for each cluster on which images are staged.
  canary:
    description: The canary's shard as JSON; empty when there is none.
  shard-numbers:
    description: A JSON list of the keys of `shards`, without those in `last-shard-numbers`.
  last-shard-numbers:
    description: A JSON list of the keys of the shards that start when the others have ended, as the evals do with `evals-last`.
  shards:
    description: A JSON object of shards, each with `commit`, `plan-digest`, `submodules`, `lfs`, `environment`, `fail-fast`, `max-parallel` and the matrix items `jobs`.
  fail-fast:
    description: '`true` or `false`.'
runs:
  using: node24
  main: ../../dist/actions/plan.js
