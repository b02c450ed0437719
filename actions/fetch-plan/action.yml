name: sweepgate fetch-plan
description: For the workflows of earlier releases. Downloads the plan without checking its digest, and checks out the measured commit if asked.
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
    - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        name: sweepgate-plan
        path: .sweepgate
    - if: inputs.commit != ''
      uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      with:
        ref: ${{ inputs.commit }}
        path: measured
        submodules: ${{ inputs.submodules }}
        lfs: ${{ inputs.lfs }}
        token: ${{ inputs.checkout-token || github.token }}
        persist-credentials: false
