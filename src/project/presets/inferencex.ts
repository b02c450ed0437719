import type { ValueMap } from '../../core/values.ts';
import type { Tree } from '../tree.ts';

export const BENCHMARK_LIBRARY = '/benchmarks/benchmark_lib.sh';
export const BENCHMARKS = ['fixed', 'agentic'];
export const SERVER_LOGS = ['server.log', 'results/*.log', 'results/*_config.json'];
export const EVAL_FILES = [
  'sample*.jsonl',
  'agent_preds.json',
  'predictions.jsonl',
  'swebench_report_*.json',
  '*.traj*',
];
const GPU_METRICS = ['gpu_metrics{,_energy_start,_energy_end}.csv', 'gpu_metrics_identity.json'];

/** What all of InferenceX's presets set. */
export const INFERENCEX: ValueMap = {
  recipes: { root: 'benchmarks/multi_node/srt-slurm-recipes/', 'foreign-frameworks': ['llmd-vllm'] },
  launch: {
    'cancel-by-runner-name': true,
    env: {
      PYTHONDONTWRITEBYTECODE: '1',
      PYTHONPYCACHEPREFIX: '/tmp/inferencex-pycache',
      REQUIRE_POWER: '0',
      SWEBENCH_GEN_MODE: '',
      SWEBENCH_USE_MODAL: 'true',
      DURATION: '3600',
      'single-node': {
        HF_HUB_CACHE: '/mnt/hf_hub_cache/',
        RESULT_DIR: '/workspace/results',
        AIPERF_FAILED_REQUEST_THRESHOLD: '0.10',
        TOTAL_CPU_DRAM_GB: '0',
      },
      'multi-node': { POWER_PRODUCER_SHA: '', TOTAL_CPU_DRAM_GB: '600' },
    },
    secrets: ['HF_TOKEN', 'MODAL_TOKEN_ID', 'MODAL_TOKEN_SECRET'],
  },
  capacity: { 'telemetry-ids': { 'h200-dgxc': 'h200' } },
  results: {
    'score-floors': {
      gpqa_diamond_cot_n_shot: 0.3,
      swebench_lite: 0.5,
      'dsr1/gsm8k': 0.91,
      'dsv4/gsm8k': 0.91,
      'glm5/gsm8k': 0.94,
      'glm5.1/gsm8k': 0.93,
      'gptoss/gsm8k': 0.91,
      'minimaxm2.5/gsm8k': 0.92,
      'qwen3.5/gsm8k': 0.94,
    },
    evals: { 'exact-match-floor': 0.85, 'every-filter': true, 'row-style': 'inferencex' },
    artifacts: {
      server_logs: { jobs: BENCHMARKS, files: SERVER_LOGS },
      eval_server_logs: { jobs: ['eval'], files: SERVER_LOGS },
      multinode_server_logs: { files: ['multinode_server_logs.tar.gz'] },
      agentic: {
        jobs: ['agentic'],
        from: ['results', 'LOGS/agentic'],
        files: ['**', '!**/aiperf_artifacts/{inputs.json,profile_export_raw.jsonl}'],
      },
      gpu_metrics: { jobs: BENCHMARKS, files: GPU_METRICS },
      eval_gpu_metrics: { jobs: ['eval'], files: GPU_METRICS },
      power_audit: {
        jobs: ['fixed'],
        files: ['{,agg_,power_validation_}{job}*.json', ...GPU_METRICS, 'LOGS/power/**', 'LOGS/*/results_*.json'],
      },
      eval: {
        jobs: ['eval'],
        files: EVAL_FILES,
      },
    },
  },
  viewer: 'https://inferencex.semianalysis.com',
  baseline: {
    source: 'api',
    api: 'https://inferencex.semianalysis.com/api/v1',
    'model-names': {
      dsr1: 'DeepSeek-R1-0528',
      dsv4: 'DeepSeek-V4-Pro',
      dsv41flash: 'DeepSeek-V4.1-Flash',
      glm5: 'GLM-5',
      'glm5.1': 'GLM-5',
      'glm5.2': 'GLM-5.2',
      'glm5.3': 'GLM-5.2',
      'kimik2.5': 'Kimi-K2.5',
      'kimik2.6': 'Kimi-K2.5',
      kimik3: 'Kimi-K3',
      'minimaxm2.5': 'MiniMax-M2.5',
      minimaxm3: 'MiniMax-M3',
      'qwen3.5': 'Qwen-3.5-397B-A17B',
    },
    'framework-names': {
      'atom-disagg': 'mooncake-atom',
      'dynamo-trtllm': 'dynamo-trt',
      'sglang-disagg': 'mori-sglang',
      trtllm: 'trt',
    },
  },
  'reuse-paths': [BENCHMARK_LIBRARY],
};

export const hasMastersAtRoot = (tree: Tree): boolean =>
  ['nvidia', 'amd'].some((vendor) => tree.stamp(`configs/${vendor}-master.yaml`) !== undefined);
