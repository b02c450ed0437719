# /reuse-sweep-run, /use, /sweep and sign-offs. It runs the default branch's actions, and nothing of the pull request.
name: Comment commands

on:
  issue_comment:
    types: [created, edited, deleted]

permissions: {}

jobs:
  respond:
    name: respond
    if: github.event.issue.pull_request
    runs-on: ubuntu-latest
    timeout-minutes: 20
    environment: { name: sign-off, deployment: false } # lets you keep the team token from other branches
    permissions:
      actions: write # to dispatch an approved sweep
      contents: read
      pull-requests: write # the comment and reactions
      statuses: write # the sign-off
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: ./.github/sweepgate/actions/comment-command
        with:
          team-token: ${{ secrets.SWEEPGATE_TEAM_TOKEN }}
