# sweepgate's own checks. The workflows that `sweepgate init` installs are in workflows/.
name: CI

on:
  push:
  pull_request:

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    name: ci
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    container:
      # Debian 12 has the Slurm that the tests are written for, and Chromium as an apt package. Steps run as root.
      image: node:20-bookworm
      # The tests create network and mount namespaces. They also wait for killed processes to disappear, which needs an init.
      options: --privileged --init
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
        with:
          init-shell: none
      - name: Give the checkout to root, because git refuses another user's repository
        run: chown -R root:root .
      - run: .ci/run
