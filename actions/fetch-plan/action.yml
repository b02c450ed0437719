name: sweepgate fetch-plan
description: Downloads this run's plan to .sweepgate/plan.json, and checks out the measured commit if asked.
inputs:
  commit:
    description: Check this commit out into the folder `measured`, without credentials.
  submodules:
    description: With `recursive`, the commit gets its submodules.
    default: 'false'
  lfs:
    description: With `true`, the commit gets its Git LFS files.
    default: 'false'
  checkout-token:
    description: Reads this repository and its private submodules. By default, the workflow's token.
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
        submodules: ${{ inputs.submodules }}
        lfs: ${{ inputs.lfs }}
        token: ${{ inputs.checkout-token || github.token }}
        persist-credentials: false
