# These events change a sign-off. On a fork's pull request they can't write, so this run only starts follow-up.yml.
name: Review events
run-name: Review of PR ${{ github.event.pull_request.number }}

on:
  pull_request_review:
    types: [submitted, edited, dismissed]
  pull_request:
    types: [edited]

permissions: {}

jobs:
  note:
    name: note
    if: github.event.changes.base || (github.event.review && github.event.review.state != 'commented')
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - run: echo 'The follow-up updates the sign-off.'
