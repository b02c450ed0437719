# yaml-language-server: $schema=../schemas/master.json
#
# An example that needs no GPU. Its "engine" is the small token server in examples/workload, so the
# image is only a name and the figures describe that server on your machine, not any model.

toy-fp8-local-single:
  image: example.com/toy/engine:v1.0.0
  model: example/toy-model
  model-prefix: toy
  precision: fp8
  framework: toy-engine
  runner: local
  multinode: false
  scenarios:
    fixed-seq-len:
      - isl: 8192
        osl: 1024
        search-space:
          - { tp: 2, conc-start: 4, conc-end: 16 }

toy-fp8-local-disagg:
  image: example.com/toy/engine:v1.0.0
  model: example/toy-model
  model-prefix: toy
  precision: fp8
  framework: toy-engine
  runner: local
  multinode: true
  disagg: true
  kv-p2p-transfer: http
  scenarios:
    fixed-seq-len:
      - isl: 1024
        osl: 1024
        search-space:
          - conc-list: [2, 8]
            prefill:
              num-worker: 1
              tp: 4
              ep: 1
              dp-attn: false
              additional-settings:
                - CONFIG_FILE=recipes/disagg-1p1d.yaml
                - 'ENGINE_ARGS={"batch": 16, "note": "quotes, commas and $(spaces) arrive as typed"}'
            decode: { num-worker: 1, tp: 8, ep: 1, dp-attn: false }

toy-fp8-local-agentic:
  image: example.com/toy/engine:v1.0.0
  model: example/toy-model
  model-prefix: toy
  precision: fp8
  framework: toy-engine
  runner: cluster:local
  multinode: false
  scenarios:
    agentic-coding:
      - dram-utilization: 0.8
        search-space:
          - { tp: 4, kv-offloading: none, conc-list: [2] }
          - { tp: 4, kv-offloading: dram, kv-offload-backend: { name: toy-cache }, conc-list: [8] }

toy-fp8-local-agentic-wide:
  image: example.com/toy/engine:v1.0.0
  model: example/toy-model
  model-prefix: toy
  precision: fp8
  framework: toy-engine
  runner: cluster:local
  multinode: true
  scenarios:
    agentic-coding:
      - search-space:
          - conc-list: [4]
            num-nodes: 2
            worker:
              tp: 16
              ep: 16
              dp-attn: true
              additional-settings:
                - CONFIG_FILE=recipes/agg.yaml:override_dep16
