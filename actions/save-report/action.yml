name: sweepgate save-report
description: Uploads what actions/report left in .sweepgate/report. Each folder there becomes an artifact.
inputs:
  baseline-artifact:
    description: The output of actions/report by that name.
runs:
  using: node24
  main: ../../dist/actions/save-report.js
