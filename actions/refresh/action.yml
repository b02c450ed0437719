name: sweepgate refresh
description: Takes the steps that are due on each image refresh pull request, and opens new ones. It never waits for a run.
inputs:
  token:
    description: A GitHub App's or a personal token that may write contents, pull requests and actions. GITHUB_TOKEN is refused.
  comment-token:
    description: Writes the comment. The sweeps share only a comment that GITHUB_TOKEN wrote.
    default: ${{ github.token }}
  config:
    description: Start this config now, whatever `refresh.configs`, `refresh.max-open` and the cool-down say.
  image:
    description: The image for `config`. By default, its newest release.
  dry-run:
    description: Say what is due, and change nothing.
    default: 'false'
  telemetry-token:
    description: The bearer token of the capacity telemetry.
  preset:
    description: Overrules the preset in the settings file.
  working-directory:
    description: The repository's folder.
outputs:
  candidates:
    description: A JSON array with the `config`, `image`, `pullRequest`, `steps`, `state` and `reason` of each candidate.
runs:
  using: node24
  main: ../../dist/actions/refresh.js
