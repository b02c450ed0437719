// The benchmark's made-up year: a plan of 1,200 points with their results, and 365 earlier sweeps of all of them.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const [CONFIGS, RUNS] = [120, 365];
const STATISTICS = ['mean', 'median', 'std', 'p90', 'p99'];
const LATENCIES = { ttft: 200, tpot: 12, itl: 12, e2el: 9000 };

let state = 1;
/** A factor within 3% of 1, from a fixed seed. */
const noise = () => 0.97 + (0.06 * (state = (state * 48_271) % 2_147_483_647)) / 2_147_483_647;

function configOf(index) {
  const entries = [2, 4].map((tp) => ({ tp, 'conc-list': [4, 8, 16, 32, 64] }));
  const names = {
    image: 'acme/engine:v1',
    model: `acme/m${index}`,
    'model-prefix': `m${index}`,
    precision: 'fp8',
    framework: 'engine',
  };
  return {
    ...names,
    runner: 'h100',
    multinode: false,
    scenarios: { 'fixed-seq-len': [{ isl: 1024, osl: 1024, 'search-space': entries }] },
  };
}

function resultOf({ conc, tp }) {
  const slowness = (1 + conc / 20) / Math.sqrt(tp);
  const latencies = Object.entries(LATENCIES).flatMap(([name, ms]) =>
    STATISTICS.map((statistic) => [`${statistic}_${name}_ms`, ms * slowness * noise()]),
  );
  const output = (80 * conc * noise()) / slowness;
  const counts = { num_prompts: conc * 10, completed: conc * 10, max_concurrency: conc };
  return { ...counts, output_throughput: output, total_token_throughput: output * 2, ...Object.fromEntries(latencies) };
}

/** Fills an empty git repository. The history is in `.sweepgate/history`, and on the branch `data`. The plan
 * `new-config.json` has a config that the history lacks.
 */
export function makeHistory(repo, cli, git) {
  const write = (file, text) => {
    mkdirSync(path.dirname(path.join(repo, file)), { recursive: true });
    writeFileSync(path.join(repo, file), text);
  };
  const sweepgate = (...args) => execFileSync(process.execPath, [cli, ...args], { cwd: repo, stdio: 'ignore' });
  write(
    'configs/team-master.yaml',
    JSON.stringify(
      Object.fromEntries(Array.from({ length: CONFIGS }, (_, index) => [`m${index}-h100`, configOf(index)])),
    ),
  );
  write('configs/runners.yaml', 'labels: { h100: [h_0], cluster:h: [h_0] }\nclusters: { h: { gpus-per-node: 8 } }\n');
  sweepgate('plan', '--matrix', 'full-sweep --no-evals', '--output', 'plan.json');
  for (const { id, row } of JSON.parse(readFileSync(path.join(repo, 'plan.json'), 'utf8')).jobs) {
    write(`.sweepgate/results/${id}/${id}.json`, JSON.stringify(resultOf(row)));
    write(
      `.sweepgate/results/${id}/outcome.json`,
      JSON.stringify({ version: 1, id, attempt: 1, tries: 1, verdict: 'passed', gpuHours: 0.4, files: [`${id}.json`] }),
    );
  }
  sweepgate('history', 'add', '--plan', 'plan.json', '--history', 'first');
  const first = readdirSync(path.join(repo, 'first'), { recursive: true }).find((file) => file.endsWith('.jsonl'));
  const text = readFileSync(path.join(repo, 'first', first), 'utf8');
  const pieces = text.slice(text.indexOf('\n')).split(/(?<=":)(\d+\.\d{4,})/);
  const heading = JSON.parse(text.slice(0, text.indexOf('\n')));
  for (let run = 1; run <= RUNS; run++) {
    const date = new Date(Date.UTC(2025, 0, run)).toISOString();
    const rows = pieces
      .map((piece, index) => (index % 2 === 1 ? Number((piece * noise()).toPrecision(9)) : piece))
      .join('')
      // Equal sources would mark these as one measurement.
      .replaceAll('"source":"', `"source":"${run}-`);
    write(
      `.sweepgate/history/2025/${date.replace(/[-:.]/g, '')}-${run}-${first.split('-').at(-1)}`,
      JSON.stringify({ ...heading, id: String(run), date }) + rows,
    );
  }
  const plan = JSON.parse(readFileSync(path.join(repo, 'plan.json'), 'utf8'));
  plan.jobs[0].config = 'without-runs';
  write('new-config.json', JSON.stringify(plan));
  git(repo, '-c', 'core.compression=1', '--work-tree=.sweepgate/history', 'add', '--all');
  git(repo, 'commit', '--quiet', '--message', 'A year of sweeps');
  git(repo, 'branch', 'data');
}
