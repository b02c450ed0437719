# An example bundle in srt-slurm's second schema: a base, and a variant that widens it to two nodes.
base:
  schema: 2
  name: toy-agg
  model:
    path: toy-model
    container: example.com/toy/engine:v1.0.0
  resources:
    gpus_per_node: 8
  roles:
    agg: { nodes: 1, workers: 1 }
  slurm:
    time_limit: "1:30:00"

override_dep16:
  name: toy-agg-dep16
  roles:
    agg: { nodes: 2, gpus: 16 }
