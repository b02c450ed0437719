// The real `@actions/artifact` client, against a service that has github.com's limits.
import { expect, test } from '@jest/globals';
import { goodFiles } from '../results/support.ts';
import { Repo } from '../support/repo.ts';
import { DISAGG, SINGLE, Site } from '../workflows/support/site.ts';

const LABEL = 'non-canary-full-sweep-enabled';
const outcomeOf = (id, files, more) => ({ version: 1, id, attempt: 1, tries: 1, verdict: 'passed', files, ...more });

async function planned(proposal = { keys: DISAGG }, settings) {
  const site = await Site.open({ uploads: true, settings });
  site.propose(proposal);
  const run = site.event('labeled', LABEL);
  const { plan, outputs } = await site.plan(run);
  const step = (action, inputs, job = action) => site.step(run, action, inputs, site.github.service.envOf(run, job));
  return { site, github: site.github, run, plan, outputs, step };
}

test('the report of 1,200 jobs arrives whole, through bursts of 403, and without a log', async () => {
  const list = `conc-list: [${Array.from({ length: 1200 }, (_, index) => index + 1).join(', ')}]`;
  const edit = (repo) =>
    repo.replace('configs/example-master.yaml', 'conc-start: 4, conc-end: 16', list).addEntry(SINGLE, 'no-evals: true');
  const { github, run, plan, step } = await planned({ edit });
  const upload = (job, attempt, verdict) => {
    const files = goodFiles(job);
    const outcome = outcomeOf(job.id, Object.keys(files), { attempt, verdict });
    github.addArtifact(run.id, `logs_${job.id}_${attempt}`, { 'job.log': 'A log\n' });
    github.addArtifact(run.id, `outcome_${job.id}_${attempt}`, { 'outcome.json': outcome, ...files });
  };
  for (const [index, job] of plan.jobs.entries()) upload(job, 1, index === 1100 ? 'failed' : 'passed');
  upload(plan.jobs[1100], 2, 'passed');
  run.attempt = 2;
  github.service.refuses = (_, number) => number % 2000 >= 1990;

  const { status, outputs } = await step('report', { plan: '.sweepgate/plan.json', baseline: 'none' });
  expect([status, outputs.verdict]).toEqual([0, 'passed']);
  expect((await step('save-report')).status).toBe(0);
  expect(JSON.parse(github.filesOf(run.id, 'results_bmk')['agg_bmk.json'])).toHaveLength(1200);
  const downloads = github.service.requests.filter(({ method }) => method === 'download');
  expect(downloads.filter(({ name }) => name.startsWith('outcome_'))).toHaveLength(1200);
  expect(downloads).toHaveLength(1200);
  expect(github.service.refused).toBeGreaterThanOrEqual(20);
});

test('a job uploads its outcome first, and a second attempt replaces its rows', async () => {
  const { github, run, plan, step } = await planned();
  const [{ id }] = plan.jobs;
  const artifacts = [`traces_${id}`, `eval_${id}`];
  const workspace = new Repo(run.workspace).write('rows/agg.json', '[1]');
  const files = {
    'outcome.json': JSON.stringify(outcomeOf(id, ['a.json'], { artifacts })),
    'a.json': '{}',
    'job.log': '',
    'kept/.env.log': '',
  };
  for (const [file, text] of [
    ...Object.entries(files),
    ...artifacts.map((name) => [`artifacts/${name}/x/y.bin`, name]),
  ])
    workspace.write(`.sweepgate/results/${id}/${file}`, text);
  const save = () => step('save-job', { job: id, 'rows-artifact': `bmk_${id}`, 'rows-path': 'rows' });
  let refusals = 2;
  github.service.refuses = ({ method }) => method === 'CreateArtifact' && refusals-- > 0;
  expect((await save()).status).toBe(0);
  const uploaded = github.artifacts
    .slice(1)
    .map(({ name }) => [name, Object.keys(github.filesOf(run.id, name)).sort()]);
  expect(uploaded).toEqual([
    [`outcome_${id}_1`, ['a.json', 'outcome.json']],
    [`bmk_${id}`, ['agg.json']],
    [`logs_${id}_1`, ['job.log', 'kept/.env.log']],
    [`traces_${id}`, ['x/y.bin']],
  ]);

  workspace.write('rows/agg.json', '[2]');
  run.attempt = 2;
  expect((await save()).status).toBe(0);
  expect(github.filesOf(run.id, `bmk_${id}`)).toEqual({ 'agg.json': '[2]' });
  expect(github.artifacts.filter(({ name }) => name.startsWith('outcome_'))).toHaveLength(2);
});

test('a plan that a job has changed is refused, and writes on no other pull request', async () => {
  const { site, github, run, plan, outputs, step } = await planned();
  const download = () => step('download-plan', { digest: outputs['plan-digest'] });
  expect((await download()).status).toBe(0);
  const forged = { ...plan, pullRequest: github.addPull({ head: 'main' }).number };
  github.artifacts.length = 0;
  github.addArtifact(run.id, 'sweepgate-plan', { 'plan.json': forged });
  expect(await download()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('a job of this run has changed it'),
  });

  // A workflow of an earlier release downloads it all the same.
  new Repo(run.workspace).write('.sweepgate/plan.json', JSON.stringify(forged));
  expect((await site.finish(run, { 'stage-result': 'failure' })).stdout).toContain('the plan is for #2');
  expect(github.ourComments(2)).toEqual([]);
});
