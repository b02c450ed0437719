name: sweepgate follow-up
description: After a sweep or a review, updates the pull request's sign-off and reuse, and writes what that run could not write to the comment. It needs a checkout of the default branch.
inputs:
  run-id:
    description: The run to follow up. If it has not ended, this waits ten minutes at most.
    required: true
  token:
    description: 'With `read` on `actions` and `contents`, and `write` on `pull-requests` and `statuses`.'
    default: ${{ github.token }}
  team-token:
    description: A token that can read the members of the teams in CODEOWNERS.
  preset:
    description: Overrules the preset in the settings file.
runs:
  using: node24
  main: ../../dist/actions/follow-up.js
