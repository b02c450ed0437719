# The required status. It has no `if` and no path filter, because a job that is skipped counts as a pass.
name: Check changelog

on:
  pull_request:
    types: [opened, reopened, synchronize, edited, labeled, unlabeled, ready_for_review]
  merge_group:

permissions: {}

jobs:
  check-changelog:
    name: check-changelog
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: read # the labels
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: ./.github/sweepgate
        with: { online: true } # asks the registries whether the images exist
