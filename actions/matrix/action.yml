name: sweepgate matrix
description: Expands master configs into rows.
inputs:
  command:
    description: A matrix command, such as `test-config --config-keys KEY`. It is split into words and given to no shell.
    required: true
  ref:
    description: The git revision to read. By default, the files in the workspace.
  output-file:
    description: Write the rows to this file instead of the `rows` output, which holds 500,000 characters.
  preset:
    description: Overrules the preset in the settings file.
  working-directory:
    description: The repository's folder.
outputs:
  rows:
    description: The rows, as a JSON array.
  count:
    description: The number of rows. Guard a job with it, since GitHub fails an empty matrix.
runs:
  using: node24
  main: ../../dist/actions/matrix.js
