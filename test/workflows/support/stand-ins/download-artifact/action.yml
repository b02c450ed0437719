name: download-artifact stand-in
description: For the released workflows. Downloads from one listing, with the real client.
inputs:
  name: { description: One artifact }
  pattern: { description: 'Or several, with `*` and `{a,b}`' }
  path: { description: Where to, required: true }
runs:
  using: node24
  main: main.cjs
