import { decode } from '../../core/encoding.ts';
import type { ValueMap } from '../../core/values.ts';
import type { Tree } from '../tree.ts';
import { BENCHMARK_LIBRARY, BENCHMARKS, EVAL_FILES, SERVER_LOGS } from './inferencex.ts';

const LOGS = [...SERVER_LOGS, 'srt-single-node-logs.tar.gz', 'srt-setup.log'];

/** What InferenceX's presets set from September on: chiefly, what its Python launcher needs and leaves. */
export const PYTHON_LAUNCHER: ValueMap = {
  paths: { roots: ['inferencex-e2e', '.'] },
  'reuse-paths': [BENCHMARK_LIBRARY, '/infx/'],
  launch: {
    command: ['python', '-m', 'infx.launch', 'run'],
    'runner-name-prefixes': ['inferencex-'],
    source: [
      { file: 'benchmarks/runtime_settings.sh', 'if-present': true },
      { file: 'benchmarks/multi_node/runtime_settings.sh', jobs: 'multi-node', 'if-present': true },
      { file: 'runners/runtime_settings.sh', 'if-present': true },
    ],
    env: {
      THINKING_MODE: 'thinking_on',
      SALLOC_TIME_LIMIT: '480',
      ENROOT_IMPORT_TIME_LIMIT: '120',
      PORT: '8888',
      INFMAX_CONTAINER_WORKSPACE: '/workspace',
      EVAL_FRAMEWORK: 'lm-eval',
      'single-node': { IS_MULTINODE: 'false', GPU_MONITOR_INTERVAL: '1', GPU_METRICS_CSV: 'gpu_metrics.csv' },
    },
    'derived-env': {
      PYTHONPATH: 'workspace',
      INFERENCEX_RESULTS_PYTHON: 'python',
      EVAL_CONC: 'highest-concurrency',
      PREFILL_ADDITIONAL_SETTINGS: 'prefill-settings',
      DECODE_ADDITIONAL_SETTINGS: 'decode-settings',
    },
  },
  results: {
    'score-floors': { 'bfcl_*': 0, 'kimi_tool_call_schema*': 0, 'minimax_m3_*': 0 },
    artifacts: {
      server_logs: { files: LOGS },
      eval_server_logs: { files: LOGS },
      power_audit: { jobs: BENCHMARKS },
      eval: { files: [...EVAL_FILES, '*_report.json', '*_results.jsonl', '*_artifacts.tar.gz'] },
    },
  },
};

/** The folder in which InferenceX has kept its project since late September. */
export const MOVED_ROOT = 'inferencex-e2e/';

export const movedMasters = (tree: Tree): string[] =>
  tree.list(`${MOVED_ROOT}configs`).filter((file) => file.endsWith('-master.yaml'));

/** Whether a file has a line that starts with this key, at any depth. */
export const hasKey = (tree: Tree, file: string, key: string): boolean =>
  new RegExp(`^ *${key}:`, 'm').test(decode(tree.read(file) ?? new Uint8Array()));
