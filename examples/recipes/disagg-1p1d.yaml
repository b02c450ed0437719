# An example recipe in srt-slurm's first schema: one prefill and one decode worker, on a node each.
name: toy-disagg-1p1d
model:
  path: toy-model
  container: example.com/toy/engine:v1.0.0
resources:
  gpus_per_node: 8
  prefill_nodes: 1
  prefill_workers: 1
  gpus_per_prefill: 4
  decode_nodes: 1
  decode_workers: 1
slurm:
  time_limit: "0:10:00"
benchmark:
  concurrencies: "2x8"
