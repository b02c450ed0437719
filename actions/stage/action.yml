name: sweepgate stage
description: Imports the images of a plan's jobs on a cluster, once, before the jobs start.
inputs:
  plan:
    description: The plan.json file, relative to the workspace.
    required: true
  cluster:
    description: The id of the cluster that this runner belongs to. By default, every cluster of the plan.
  working-directory:
    description: The checkout of the measured commit, whose recipes may name more images.
runs:
  using: node24
  main: ../../dist/actions/stage.js
  post: ../../dist/actions/stage-post.js
