name: checkout stand-in
description: Fetches one commit from the test's bare repository, as shallow and as sparse as actions/checkout does.
inputs:
  ref: { description: By default the workflow's own commit }
  path: { description: Below the workspace, default: . }
  fetch-depth: { description: 0 for all history, default: '1' }
  sparse-checkout: { description: Folders }
  persist-credentials: { description: There are none }
  token: { description: 'None is needed, but an empty one is refused', default: '${{ github.token }}' }
  submodules: { description: 'true, recursive or false', default: 'false' }
  lfs: { description: Refused here, default: 'false' }
runs:
  using: node24
  main: main.cjs
  post: post.cjs
