import { beforeAll, expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { describeWith } from '../support/needs.ts';
import { cleanEnv, Repo, ROOT } from '../support/repo.ts';
import { parserErrors, workflow } from './support/expressions.ts';

const FILES = readdirSync(path.join(ROOT, 'workflows'));
const textOf = (file) => readFileSync(path.join(ROOT, file), 'utf8');
const ACTIONS = ['.', ...readdirSync(path.join(ROOT, 'actions')).map((name) => `actions/${name}`)];
const JOBS = FILES.flatMap((file) => Object.values(workflow(file).jobs));
const STEPS = [...JOBS, ...ACTIONS.map((folder) => parse(textOf(`${folder}/action.yml`)).runs)].flatMap(
  ({ steps = [] }) => steps,
);

describeWith(['actionlint', 'zizmor', 'shellcheck'], 'in a repository made by init', () => {
  let repo;
  const lint = (program, ...args) => {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: repo.dir, env: cleanEnv(), encoding: 'utf8' });
    return { status, stdout, stderr };
  };
  beforeAll(() => {
    repo = Repo.with({ 'README.md': 'Benchmarks\n' });
    expect(repo.run(['init']).status).toBe(0);
    repo.commit();
  });

  test('actionlint has no finding', () => {
    expect(lint('actionlint', '-no-color')).toEqual({ status: 0, stdout: '', stderr: '' });
  });

  test('zizmor has none, and it demands a commit id for every action', () => {
    const files = [
      ...FILES.map((file) => `.github/workflows/${file}`),
      ...ACTIONS.map((folder) => `.github/sweepgate/${folder}/action.yml`),
    ];
    const { status, stdout, stderr } = lint('zizmor', '--offline', '--strict-collection', '--color=never', ...files);
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining('No findings to report') });
    expect(stderr.match(/completed /g)).toHaveLength(files.length);
    const exceptions = files.flatMap((file) => repo.read(file).match(/zizmor: ignore\[.*?\]/g) ?? []);
    expect(exceptions).toEqual(
      FILES.filter((file) => 'workflow_run' in workflow(file).on)
        .slice(0, 1)
        .map(() => 'zizmor: ignore[dangerous-triggers]'),
    );
  });
});

test('all workflows together stay under 600 lines', () => {
  expect(
    FILES.map((file) => textOf(`workflows/${file}`))
      .join('')
      .split('\n').length,
  ).toBeLessThan(600);
});

test('no job is written twice', () => {
  const bodies = JOBS.filter(({ steps }) => steps).map(({ steps }) =>
    JSON.stringify(steps.map(({ uses, run, with: given }) => [uses ?? run, Object.keys(given ?? {})])),
  );
  expect(new Set(bodies).size).toBe(bodies.length);
});

test('workflows only connect jobs', () => {
  for (const file of FILES) {
    expect(textOf(`workflows/${file}`)).not.toMatch(
      /sweep-enabled|full-sweep-|secrets: inherit|pull_request_target|toJSON\((needs|secrets)\)/,
    );
    expect(workflow(file).permissions).toEqual({});
  }
  for (const { run = '' } of STEPS) expect(run).not.toContain('${{');
  for (const job of JOBS.filter(({ steps }) => steps)) expect(job).toHaveProperty('timeout-minutes');
});

test("every checkout leaves no credentials, and only the workflow's own commit goes to the workspace root", () => {
  const checkouts = STEPS.filter(({ uses }) => uses?.startsWith('actions/checkout@')).map((step) => step.with);
  for (const given of checkouts) expect(given['persist-credentials']).toBe(false);
  expect(checkouts.filter(({ ref }) => ref).map((given) => given.path)).toEqual(['measured', 'measured', 'measured']);
});

test("jobs on a cluster's runners can only read", () => {
  const onClusters = JOBS.filter((job) => job['runs-on']?.includes('matrix'));
  expect(onClusters.map(({ permissions }) => permissions)).toEqual(
    Array.from({ length: 3 }, () => ({ contents: 'read' })),
  );
});

test('of the jobs of a sweep, only the one for the history may write to the repository', () => {
  const files = ['run-sweep.yml', 'e2e-tests.yml', 'sweep-stages.yml', 'sweep-shard.yml'];
  const jobs = files.flatMap((file) => Object.values(workflow(file).jobs));
  expect(jobs.filter(({ permissions }) => permissions?.contents === 'write').map(({ name }) => name)).toEqual([
    'history',
  ]);
});

test('the required status can never be skipped, and no sweep is cancelled before the decision', () => {
  const { on, jobs } = workflow('check-changelog.yml');
  expect(Object.keys(on)).toEqual(['pull_request', 'merge_group']);
  expect(Object.keys(on.pull_request)).toEqual(['types']);
  expect(Object.keys(jobs['check-changelog'])).not.toContain('if');
  for (const file of ['run-sweep', 'e2e-tests', 'sweep-stages', 'sweep-shard'])
    expect(textOf(`workflows/${file}.yml`)).not.toMatch(/^\s*concurrency:/m);
});

test.each(FILES)("GitHub's own parser accepts %s", async (file) => {
  expect(await parserErrors(file, textOf(`workflows/${file}`))).toEqual([]);
});

test("GitHub's parser refuses a key that it does not know", async () => {
  const text = textOf('workflows/sweep-shard.yml').replace('deployment: false', 'deploy: false');
  expect(await parserErrors('sweep-shard.yml', text)).toEqual([expect.stringContaining('deploy')]);
});

test('an environment is written out, since GitHub documents an expression only for its name', () => {
  expect(JSON.stringify(JOBS.map(({ environment }) => environment))).not.toContain('${{');
});

test("the telemetry token is named by no job on a cluster's runner", () => {
  const named = JOBS.filter((job) => job.steps && JSON.stringify(job).includes('SWEEPGATE_TELEMETRY_TOKEN'));
  expect(named.map((job) => job['runs-on'])).toEqual(['ubuntu-latest', 'ubuntu-latest']);
});

test('no step uses a composite action, whose own actions would be downloaded with a token that may have expired', () => {
  const local = JOBS.flatMap(({ steps = [] }) => steps).filter(({ uses }) => uses?.startsWith('./'));
  const kinds = local.map(
    ({ uses }) => parse(textOf(`${uses.replace('/.github/sweepgate', '')}/action.yml`)).runs.using,
  );
  expect(new Set(kinds)).toEqual(new Set(['node24']));
});

test('every job that reads the plan checks its digest first', () => {
  const later = ['sweep-stages.yml', 'sweep-shard.yml'].flatMap((file) => Object.entries(workflow(file).jobs));
  const firsts = later
    .filter(([id]) => id !== 'plan')
    .flatMap(([, { steps = [] }]) => steps.find(({ uses }) => uses?.startsWith('./')) ?? []);
  expect(firsts.length).toBeGreaterThanOrEqual(4);
  expect(firsts).toMatchObject(
    firsts.map(() => ({
      uses: expect.stringMatching(/download-plan$/),
      with: { digest: expect.stringContaining('plan-digest') },
    })),
  );
});
