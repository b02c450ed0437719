name: sweepgate check-changelog
description: Checks a change to benchmark configs, recipes and perf-changelog.yaml before any GPU is allocated.
branding:
  icon: check-circle
  color: green
inputs:
  base:
    description: The revision to compare with. By default the event decides this, the head, the pull request and the labels.
  head:
    description: The revision to check. With `base` and without this, the files in the workspace.
  pr:
    description: The pull request that added entries must link to.
  labels:
    description: Labels, one a line. By default those that the pull request has now.
  all:
    description: Judge every config, not only those that the change touches.
    default: 'false'
  online:
    description: Ask the registries whether the images exist.
    default: 'false'
  sarif-file:
    description: Also write the findings there, as SARIF.
  preset:
    description: Overrules the preset in the settings file.
  working-directory:
    description: The repository's folder.
  token:
    description: Reads the pull request and fetches missing commits. It needs read access to contents and pull requests.
    default: ${{ github.token }}
outputs:
  errors:
    description: The number of errors. The step fails unless it is 0.
  warnings:
    description: The number of warnings.
runs:
  using: node24
  main: dist/actions/check.js
