name: upload-artifact stand-in
description: For the released workflows. Uploads one file with the real client.
inputs:
  name: { description: The artifact, required: true }
  path: { description: A file, required: true }
  overwrite: { description: Has no effect }
  include-hidden-files: { description: Has no effect }
runs:
  using: node24
  main: main.cjs
