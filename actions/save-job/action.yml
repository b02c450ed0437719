name: sweepgate save-job
description: Uploads a job's outcome from .sweepgate/results, and its rows under the names that the viewer reads.
inputs:
  job:
    description: The job's id.
    required: true
  rows-artifact:
    description: The output `artifact` of actions/collect; empty for a job without rows.
  rows-path:
    description: Its output `path`.
runs:
  using: composite
  steps:
    - uses: actions/upload-artifact@v7
      with:
        name: outcome_${{ inputs.job }}_${{ github.run_attempt }}
        # The report job downloads every outcome, and a job's traces can take gigabytes.
        path: |
          .sweepgate/results/${{ inputs.job }}
          !.sweepgate/results/${{ inputs.job }}/artifacts
        include-hidden-files: true
        if-no-files-found: error
    - if: inputs.rows-artifact != ''
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.rows-artifact }}
        path: ${{ inputs.rows-path }}
        include-hidden-files: true
        overwrite: true
