# llama.cpp's server on a CPU, with 1 and with 4 slots. The model has random weights, so nothing is downloaded.
tiny-llama:
  image: ghcr.io/ggml-org/llama.cpp:server-b9222 # only a name here: jobs use the llama-server on PATH
  model: tiny.gguf
  model-prefix: tiny
  precision: f32
  framework: llama-cpp
  runner: cluster:local
  multinode: false
  serve:
    command: |
      python3 examples/llama-cpp/make-model.py "$MODEL"
      llama-server --model "$MODEL" --host 127.0.0.1 --port "$PORT" --offline --no-webui --threads 1 \
        --cache-ram 0 --ctx-size $((MAX_MODEL_LEN * PARAM_PARALLEL)) --parallel "$PARAM_PARALLEL"
    ready: /health
    client:
      command: node examples/llama-cpp/client.mjs
  reference: { parallel: 1 }
  scenarios:
    fixed-seq-len:
      - isl: 128
        osl: 64
        search-space:
          - { tp: 1, conc-list: [1, 2, 4], params: { parallel: [1, 4] } }
