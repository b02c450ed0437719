# yaml-language-server: $schema=../schemas/runners.json
#
# The example's one cluster is the machine that it runs on, described as if it had GPU nodes.
labels:
  local: [local_0, local_1]
  cluster:local: [local_0, local_1]

clusters:
  local:
    gpus-per-node: 8
    available-cpu-dram-mib: 512_000
    arch: x86_64
