name: sweepgate fetch-plan
description: Downloads this run's plan to .sweepgate/plan.json, and checks out the measured commit if asked.
inputs:
  commit:
    description: Check this commit out into the folder `measured`, without credentials.
runs:
  using: composite
  steps:
    - uses: actions/download-artifact@v8
      with:
        name: sweepgate-plan
        path: .sweepgate
    - if: inputs.commit != ''
      uses: actions/checkout@v7
      with:
        ref: ${{ inputs.commit }}
        path: measured
        persist-credentials: false
