name: sweepgate comment command
description: On `issue_comment`, carries out `/reuse-sweep-run`, `/use`, `/sweep` and a code owner's sign-off. It needs a checkout of the default branch.
inputs:
  token:
    description: 'With `contents: read`, and `write` on `actions`, `pull-requests` and `statuses`.'
    default: ${{ github.token }}
  team-token:
    description: A token that can read the members of the teams in CODEOWNERS.
  preset:
    description: Overrules the preset in the settings file.
outputs:
  answer:
    description: '`accepted`, `refused` or `ignored`. A refusal does not fail the step.'
runs:
  using: node24
  main: ../../dist/actions/comment-command.js
