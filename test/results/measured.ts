// Sweeps of made-up figures, judged in memory by the code that `compare` runs.
import { sweepArtifacts } from '../../src/results/artifacts.ts';
import { joined, readPoints } from '../../src/results/baseline/baseline.ts';
import { collectionOf } from '../../src/results/collection.ts';
import { sweepFrom } from '../../src/results/sweep.ts';
import { fullSweepPlan } from '../support/in-memory.ts';
import { configWith, MASTER, RUNNERS, SETTINGS, SMALL_PROJECT, toYaml } from '../support/projects.ts';
import { fileOf, goodFiles } from './support.ts';

/** A config with one series. */
export const seriesConfig = (concs, fields = {}, entry = {}) =>
  configWith([128, 32], [{ tp: 1, 'conc-list': concs, ...entry }], fields);

export const projectFiles = (configs, settings = {}, runners = SMALL_PROJECT[RUNNERS]) => ({
  [MASTER]: toYaml(configs),
  [RUNNERS]: runners,
  [SETTINGS]: toYaml({ version: 1, ...settings }),
});

export const planOf = (...args) => fullSweepPlan(projectFiles(...args));

/** Both throughputs, as a share of the usual ones. */
export const rate = (share) => ({ output_throughput: 800 * share, total_token_throughput: 2400 * share });

/** `changes(job)` goes into each job's result, and `outcome` into each outcome. */
export function collected(plan, changes = () => ({}), outcome = {}) {
  const folders = plan.jobs.map((job) => ({
    path: job.id,
    outcome: { version: 1, id: job.id, attempt: 1, tries: 1, verdict: 'passed', files: [], ...outcome },
    files: Object.entries(goodFiles(job, { model_id: undefined, ...changes(job) })).map(([name, content]) =>
      fileOf(name, content, 4096),
    ),
  }));
  return collectionOf(plan, folders);
}

export const rowsOf = (plan, ...args) =>
  JSON.parse(sweepArtifacts(plan, collected(plan, ...args).jobs)[0].files['agg_bmk.json']);

/** Each list of rows is one run, as in a folder. */
export const baselineOf = ({ settings }, runs) => ({
  reference: 'file:runs',
  ...joined(runs.map((rows, run) => readPoints(fileOf('rows', rows), {}, settings, run))),
});

export const judged = (plan, runs, ...args) =>
  sweepFrom(plan, collected(plan, ...args), { baseline: baselineOf(plan, runs) });

export const deltaIn = (point, id) => [...point.deltas].find(([metric]) => metric.id === id)?.[1];

/** A seeded source of standard normal values. */
export function normals(seed) {
  let state = seed;
  const uniform = () => ((state = (state * 48_271) % 2_147_483_647) + 0.5) / 2_147_483_648;
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.sin(2 * Math.PI * uniform());
}
