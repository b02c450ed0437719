// The files that a team without configs starts from.
import { greatest } from 'd3-array';
import { gpusIn } from '../cluster/capacity/gres.ts';
import type { NodeLine } from '../cluster/capacity/nodes.ts';
import { isUp } from '../cluster/capacity/partitions.ts';
import { groupBy } from '../core/collections.ts';

/** What `sinfo` says of the partition that a first sweep should use. */
export interface FoundCluster {
  id: string;
  partition: string;
  maxMinutes: number;
  /** Absent where Slurm knows of no GPUs. */
  gpus?: { gres: string; perNode: number };
}

const TIME_LIMIT_MINUTES = 120;

/** The default partition if it has GPUs, else the one with most GPU nodes. Of mixed nodes, the most common kind. */
export function clusterIn(nodes: NodeLine[]): FoundCluster | undefined {
  const open = nodes.filter(({ partition }) => isUp(partition));
  const withGpus = open.filter(({ gres }) => gpusIn(gres).length > 0);
  const partitions = groupBy(withGpus.length > 0 ? withGpus : open, ({ partition }) => partition.name).values();
  const chosen = greatest(partitions, (lines) => (lines[0].partition.isDefault ? Infinity : lines.length));
  if (!chosen) return undefined;
  const { name, maxMinutes } = chosen[0].partition;
  const [usual] = greatest(groupBy(chosen, ({ gres }) => gres).values(), ({ length }) => length) ?? chosen;
  const [gpus] = gpusIn(usual.gres);
  return {
    id: (gpus?.type ?? name).toLowerCase().replace(/[^a-z\d]+/g, '') || 'main',
    partition: name,
    maxMinutes,
    gpus: gpus && { gres: ['gpu', gpus.type, '{gpus}'].filter(Boolean).join(':'), perNode: gpus.count },
  };
}

export const starterLabel = (found: FoundCluster | undefined): string => `cluster:${found?.id ?? 'local'}`;

export const STARTER_MASTER = `# Each top-level key is a config: one engine and model, on one kind of runner.
# This one is a start, and has not run here. Change it to your engine.
my-engine:
  image: vllm/vllm-openai:v0.12.0 # runs only once the settings name a \`runtime\`
  model: Qwen/Qwen3-8B
  model-prefix: qwen3-8b # a short name for the model
  precision: bf16
  framework: vllm
  runner: cluster:local # a label in runners.yaml
  multinode: false
  # sweepgate starts the server, waits for it, runs the client at each concurrency, and stops it.
  serve:
    command: vllm serve "$MODEL" --host 127.0.0.1 --port "$PORT" --tensor-parallel-size "$TP" --max-num-seqs "$PARAM_MAX_NUM_SEQS"
    ready: /health
    client: vllm # or sglang, aiperf, guidellm, or { command: ... }
  reference: { max-num-seqs: 64 } # the report compares the other values with this one
  scenarios:
    fixed-seq-len:
      - isl: 1024 # tokens in
        osl: 1024 # tokens out
        search-space:
          # A list in \`params\` is an axis, with a job for each value.
          - { tp: 1, conc-list: [4, 32, 128], params: { max-num-seqs: [64, 128] } }
`;

export function starterRunners(found: FoundCluster | undefined): string {
  const id = found?.id ?? 'local';
  const text = (value: string): string => (/^[a-z][\w:.-]*$/.test(value) ? value : JSON.stringify(value));
  const slurm = [
    'slurm:',
    `  partition: ${text(found?.partition ?? 'gpu')}`,
    `  ${found && !found.gpus ? '# ' : ''}gres: ${text(found?.gpus?.gres ?? 'gpu:{gpus}')}`,
    '  exclusive: true # another job on the node would disturb the measurement',
    '  # account: my-team',
  ];
  return `# ${found ? 'Filled in from `sinfo`.' : '`sinfo` did not answer, so this describes the machine that sweepgate runs on.'}
labels:
  # The GitHub runners that have this label. The command line needs none to exist.
  cluster:${id}: [${id}_0]

clusters:
  ${text(id)}:
    gpus-per-node: ${found?.gpus?.perNode ?? '8 # not measured; correct it'}
${slurm.map((line) => `    ${found ? '' : '# '}${line}`).join('\n')}
`;
}

export const starterSettings = (found: FoundCluster | undefined): string => `version: 1
preset: default

launch:
  driver: ${found ? 'slurm # each job is a batch job' : 'process # jobs run on this machine; `slurm` makes each a batch job'}
  # With \`slurm\`, these run a job in its config's image. Without them it uses the node's own programs.
  # runtime: apptainer # or enroot, docker, podman
  # container: single-node

jobs:
  time-limit-minutes: ${Math.min(TIME_LIMIT_MINUTES, found?.maxMinutes || Infinity)}

evals:
  enabled: false # accuracy evals need a launcher of your own

pull-requests:
  carry-over: true # a push runs only the jobs that it changes

history:
  branch: sweepgate-history # each sweep of the default branch adds a file there

baseline:
  source: history # several runs show what is noise

# schedule:
#   configs: ['*'] # swept every night
`;

export const STARTER_CHANGELOG = `# A pull request adds an entry at the end for the configs that it wants measured.
- config-keys:
    - '*'
  description:
    - Add the first config.
  pr-link: XXX
`;
