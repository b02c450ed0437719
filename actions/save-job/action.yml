name: sweepgate save-job
description: Uploads a job's outcome, logs and other artifacts from .sweepgate/results, and its rows under the names that the viewer reads.
inputs:
  job:
    description: The job's id.
    required: true
  rows-artifact:
    description: The output `artifact` of actions/collect; empty for a job without rows.
  rows-path:
    description: Its output `path`.
runs:
  using: node24
  main: ../../dist/actions/save-job.js
