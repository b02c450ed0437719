name: download-artifact stand-in
description: Copies from the folder that the upload stand-in fills.
inputs:
  name: { description: One artifact }
  pattern: { description: 'Or several, with `*` and `{a,b}`' }
  path: { description: Where to, required: true }
runs:
  using: node24
  main: main.cjs
