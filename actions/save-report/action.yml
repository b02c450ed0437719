name: sweepgate save-report
description: Uploads what actions/report left in .sweepgate/report. It makes no folder for an artifact that would be empty.
inputs:
  baseline-artifact:
    description: The output of actions/report by that name.
runs:
  using: composite
  steps:
    - uses: actions/upload-artifact@v7
      with:
        name: results_bmk
        path: .sweepgate/report/results_bmk
        include-hidden-files: true
        if-no-files-found: ignore
        overwrite: true
    - uses: actions/upload-artifact@v7
      with:
        name: eval_results_all
        path: .sweepgate/report/eval_results_all
        include-hidden-files: true
        if-no-files-found: ignore
        overwrite: true
    - uses: actions/upload-artifact@v7
      with:
        name: changelog-metadata
        path: .sweepgate/report/changelog-metadata
        include-hidden-files: true
        if-no-files-found: ignore
        overwrite: true
    - uses: actions/upload-artifact@v7
      with:
        name: run-stats
        path: .sweepgate/report/run-stats
        include-hidden-files: true
        if-no-files-found: ignore
        overwrite: true
    - uses: actions/upload-artifact@v7
      with:
        name: sweep-report
        path: .sweepgate/report/sweep-report
        include-hidden-files: true
        if-no-files-found: ignore
        overwrite: true
    - if: inputs.baseline-artifact != ''
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.baseline-artifact }}
        path: .sweepgate/report/sweep-baseline
        include-hidden-files: true
        overwrite: true
