name: upload-artifact stand-in
description: Copies to a folder, and refuses the names that GitHub refuses.
inputs:
  name: { description: The artifact, required: true }
  path: { description: 'A file or a folder, and lines that exclude one with `!`', required: true }
  if-no-files-found: { description: 'warn, error or ignore', default: warn }
  overwrite: { description: Replace an artifact of this name, default: 'false' }
  include-hidden-files: { description: Also those in or below a name with a leading dot, default: 'false' }
runs:
  using: node24
  main: main.cjs
