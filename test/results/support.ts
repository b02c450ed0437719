import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { judgeJob } from '../../src/results/judging/job.ts';
import { fullSweepPlan } from '../support/in-memory.ts';
import { SETTINGS } from '../support/projects.ts';
import { Repo, ROOT } from '../support/repo.ts';

export const RESULTS = '.sweepgate/results';
/** How the names of the example's jobs end. */
export const [SINGLE, DISAGG, AGENTIC, WIDE, EVAL] = ['tp2 c4', 'c2,8', 'tp4 c2', 'dpa c4', 'eval'];

export const servingResult = (conc, changes = {}) => ({
  model_id: 'example/toy-model',
  max_concurrency: conc,
  num_prompts: Math.max(100, conc),
  completed: Math.max(100, conc),
  total_token_throughput: 2400,
  output_throughput: 800,
  mean_ttft_ms: 250,
  mean_tpot_ms: 20,
  ...changes,
});

export const agenticResult = (conc, { total = 500, output = 10, ttft = 2, tpot = 0.04, ...changes } = {}) => ({
  conc,
  num_requests_total: 100,
  num_requests_successful: 100,
  request_metrics: {
    latency: { ttft: { mean: ttft }, tpot: { mean: tpot } },
    throughput: { per_gpu: { total_tput_tps: total, output_tput_tps: output } },
  },
  ...changes,
});

export const evalResult = (score, task = 'gsm8k') => ({
  results: { [task]: { alias: task, 'exact_match,strict-match': score, 'exact_match_stderr,strict-match': 0.005 } },
  'n-samples': { [task]: { effective: 1319 } },
});

/** The files of a job that went well. `changes` go into each of its benchmark results. */
export function goodFiles({ id, kind, row }, changes = {}) {
  if (kind === 'eval') return { 'results_1.json': evalResult(0.965) };
  const result = row.isl ? servingResult : agenticResult;
  if (!row.prefill) return { [`${id}.json`]: result(row.conc, changes) };
  const suffix = (conc) => (row.isl ? `_x_conc${conc}_gpus_12_ctx_4_gen_8` : `_conc${conc}`);
  return Object.fromEntries(row.conc.map((conc) => [`${id}${suffix(conc)}.json`, result(conc, changes)]));
}

const bytesOf = (content) =>
  Buffer.isBuffer(content) ? content : Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));

/** A result file in memory, which arrives in pieces of `size` bytes. */
export function fileOf(name, content, size = 64) {
  const bytes = bytesOf(content);
  const starts = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) => index * size);
  return { name, read: () => bytes, chunks: () => starts.map((start) => bytes.subarray(start, start + size)) };
}

const withSettings = (text, settings) => text.replace(/^results:[^]*/m, () => `${settings}\n`);

/** A plan whose jobs a test judges by files in memory. It needs no bundle. */
export class SweepInMemory {
  constructor(plan) {
    this.plan = plan;
  }

  /** All of the example's configs. `settings` is more YAML for its settings file. */
  static example(settings = '') {
    const paths = ['configs', 'examples/recipes'].flatMap((folder) =>
      readdirSync(path.join(ROOT, folder)).map((name) => `${folder}/${name}`),
    );
    const files = Object.fromEntries(paths.map((file) => [file, readFileSync(path.join(ROOT, file), 'utf8')]));
    return new SweepInMemory(fullSweepPlan({ ...files, [SETTINGS]: withSettings(files[SETTINGS], settings) }));
  }

  /** The one whose name ends so. */
  job(ending) {
    const found = this.plan.jobs.filter(({ name }) => name.endsWith(ending));
    if (found.length !== 1) throw new Error(`${found.length} jobs end in ${ending}`);
    return found[0];
  }

  /** Judges a job by these files alone. */
  judge(job, files) {
    return judgeJob(
      job,
      Object.entries(files).map(([name, content]) => fileOf(name, content)),
      this.plan.settings,
    );
  }

  judgeOne(ending, content) {
    const job = this.job(ending);
    return this.judge(job, { [Object.keys(goodFiles(job))[0]]: content });
  }
}

/** A plan in a repository, whose jobs' folders a test writes as `run` would. */
export class SweepInRepo extends SweepInMemory {
  constructor(repo, args) {
    super(repo.run(['plan', ...args, '--output', 'plan.json', '--format', 'json']).json());
    this.repo = repo;
  }

  /** All of the example's configs. `settings` is more YAML for its settings file. */
  static example(settings = '', ...labels) {
    const repo = Repo.example();
    repo.write(SETTINGS, withSettings(repo.read(SETTINGS), settings));
    return new SweepInRepo(repo, ['--matrix', 'full-sweep', ...labels.flatMap((label) => ['--label', label])]);
  }

  changePlan(fields) {
    this.repo.write(
      'plan.json',
      JSON.stringify(Object.assign(this.plan, fields.jobs && { shards: [], canary: null }, fields)),
    );
    return this;
  }

  writeJobFolder(job, files = goodFiles(job), outcome = {}, folder = job.id) {
    const whole = { version: 1, id: job.id, attempt: 1, tries: 1, verdict: 'passed', files: Object.keys(files) };
    for (const [name, content] of Object.entries({ ...files, 'outcome.json': { ...whole, ...outcome } }))
      this.repo.write(`${RESULTS}/${folder}/${name}`, typeof content === 'string' ? content : JSON.stringify(content));
    return this;
  }

  passAll(changes) {
    for (const job of this.plan.jobs) this.writeJobFolder(job, goodFiles(job, changes));
    return this;
  }

  run(command, ...args) {
    return this.repo.run([command, '--plan', 'plan.json', ...args]);
  }

  json(file) {
    return JSON.parse(this.repo.read(file));
  }

  /** Collects, and returns the benchmark rows. */
  rows(output = 'out') {
    this.run('collect', '--output', output);
    return this.json(`${output}/results_bmk/agg_bmk.json`);
  }
}
