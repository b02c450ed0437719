import { expect, test } from '@jest/globals';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { parse, stringify } from 'yaml';
import { describeWith } from '../support/needs.ts';
import { Repo, ROOT, startNode } from '../support/repo.ts';
import { expand } from '../workflows/support/expressions.ts';

const WORKFLOWS = readdirSync(path.join(ROOT, 'workflows')).map((file) => `.github/workflows/${file}`);
const SWEEP = '.github/workflows/run-sweep.yml';
const fresh = (files) => Repo.with({ 'README.md': 'Benchmarks\n', ...files });
const init = (repo, ...flags) => repo.run(['init', '--format', 'json', ...flags]);
const inState = (result, state) => result.json().files.flatMap((found) => (found.state === state ? found.file : []));
const usedBy = (repo) => WORKFLOWS.flatMap((file) => repo.read(file).match(/(?<=uses: )\S+/g) ?? []);
const schemaOf = (repo, file) => path.join(path.dirname(file), /\$schema=(\S+)/.exec(repo.read(file))[1]);

test('installs workflows whose every local action reaches a clone, even where dist/ is ignored', () => {
  const repo = fresh({ '.gitignore': 'dist/\n*.txt\n' });
  const { status, stdout, stderr } = repo.run(['init']);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  for (const step of [
    /labels: sweep-enabled, .*budget-approved/,
    /check-changelog a required/,
    /HF_TOKEN/,
    /require approval/,
    /`\/sweep` gives/,
  ])
    expect(stdout).toMatch(step);
  repo.commit();
  const clone = Repo.clone(repo.dir);
  for (const local of usedBy(clone).filter((used) => used.startsWith('./.github/sweepgate'))) {
    const { main = 'action.yml' } = parse(clone.read(`${local}/action.yml`)).runs;
    expect([local, clone.exists(path.join(local, main))]).toEqual([local, true]);
  }
  expect(clone.exists(schemaOf(clone, 'configs/sweepgate.yaml'))).toBe(true);
});

test('--example gives a repository that passes the check', () => {
  const repo = fresh();
  expect(init(repo, '--example').status).toBe(0);
  repo.commit();
  expect(repo.addEntry('toy-*').run(['check', '--all'])).toMatchObject({ status: 0 });
  for (const file of ['configs/example-master.yaml', 'configs/sweepgate.yaml', 'perf-changelog.yaml'])
    expect(repo.exists(schemaOf(repo, file))).toBe(true);
});

test('--uses refers to the actions, and copies none', () => {
  const repo = fresh();
  init(repo, '--uses', 'acme/sweepgate@v1');
  expect(usedBy(repo)).toEqual(expect.arrayContaining(['acme/sweepgate@v1', 'acme/sweepgate/actions/plan@v1']));
  expect(usedBy(repo).filter((used) => /^\.\/(?!\.github\/workflows)/.test(used))).toEqual([]);
  expect(readdirSync(repo.path('.github/sweepgate'))).toEqual(['schemas']);
});

test('overwrites nothing unasked, and never the settings', () => {
  const settings = 'version: 1 # ours\n';
  const repo = fresh({ [SWEEP]: 'name: Ours\n', 'configs/sweepgate.yaml': settings });
  const first = init(repo, '--example');
  expect(inState(first, 'kept')).toEqual([SWEEP, 'configs/sweepgate.yaml']);
  expect(first.stderr).toContain(`${SWEEP} exists with other content and is kept; --force replaces it`);
  expect(repo.read(SWEEP)).toBe('name: Ours\n');

  const forced = init(repo, '--example', '--force');
  expect([inState(forced, 'replaced'), inState(forced, 'created')]).toEqual([[SWEEP], []]);
  expect(repo.read(SWEEP)).toContain('name: Run Sweep');
  expect(repo.read('configs/sweepgate.yaml')).toBe(settings);
});

test('--dry-run writes nothing', () => {
  const repo = fresh();
  expect(inState(init(repo, '--dry-run'), 'created')).toEqual(expect.arrayContaining(WORKFLOWS));
  expect(repo.git('status', '--porcelain')).toBe('');
});

test.each([
  ['trunk', 'trunk'],
  ['1.0', '1.0'],
  ['true', 'true'],
  ['c++', 'c\\+\\+'],
])('sweeps pushes to the default branch %s', (branch, filter) => {
  const repo = fresh();
  repo.git('branch', '-m', branch);
  init(repo, '--uses', 'acme/sweepgate@v1');
  expect(parse(repo.read(SWEEP)).on.push.branches).toEqual([filter]);
});

test('warns of a workflow that reacts to the same labels', () => {
  const reacts = (label) => `on: pull_request\njobs:\n  go:\n    if: github.event.label.name == '${label}'\n`;
  const repo = fresh({
    '.github/workflows/old.yml': reacts('full-sweep-enabled'),
    '.github/workflows/other.yml': `# Not for sweep-enabled.\n${reacts('docs-sweep-enabled')}`,
  });
  expect(init(repo, '--dry-run').stderr).toMatch(/^warning: \S+old.yml reacts to full-sweep-enabled too;[^\n]*\n$/);
});

test('tells a workflow that acts on a label or posts our status from one that only mentions them', () => {
  const workflow = (on, job) => stringify({ on, jobs: { go: job } });
  const script = (text) => ({ steps: [{ uses: 'actions/github-script@v9', with: { script: text } }] });
  const files = {
    reminder: workflow({ pull_request: { types: ['opened'] } }, script('say("Add full-sweep-enabled")')),
    assistant: workflow(
      { pull_request_review_comment: null },
      { if: "contains(github.event.comment.body, 'sweep-enabled')" },
    ),
    reader: workflow('issue_comment', script('// Look at codeowner-signoff-verify first')),
    broken: 'on: [pull_request\n',
    forks: workflow({ pull_request_target: { types: ['labeled'] } }, script("if (label === 'sweep-enabled') go()")),
    'old-sign-off': workflow('issue_comment', script("post({ context: 'codeowner-signoff-verify' })")),
    'old-check': workflow(['pull_request'], { name: 'check-changelog' }),
  };
  const repo = fresh(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`.github/workflows/${name}.yml`, text])),
  );
  expect(init(repo).stderr.match(/[\w-]+\.yml .*? too/g)).toEqual([
    'forks.yml reacts to sweep-enabled too',
    'old-check.yml posts the status check-changelog too',
    'old-sign-off.yml posts the status codeowner-signoff-verify too',
  ]);
  repo.append('.github/workflows/check-changelog.yml', '# Ours, edited.\n');
  expect(init(repo).stderr).not.toContain('check-changelog.yml posts');
});

test("hands every secret of the settings from GitHub to the job's step, also after an upgrade", () => {
  const settings = {
    launch: { secrets: ['HF_TOKEN', 'NGC_KEY', 'OF_THE_RUNNER'] },
    'secret-names': {
      HF_TOKEN: 'TEAM_HF',
      SWEEPGATE_CHECKOUT_TOKEN: 'READER',
      SWEEPGATE_INGEST_TOKEN: 'WRITER',
      OF_THE_RUNNER: '',
    },
  };
  const repo = fresh();
  init(repo);
  const { steps } = init(repo.write('configs/sweepgate.yaml', stringify(settings)), '--force').json();
  expect(steps.join()).toMatch(/secrets that you need: NGC_KEY, READER, SWEEPGATE_TEAM_TOKEN, TEAM_HF, WRITER\./);
  const read = (name) => parse(repo.read(`.github/workflows/${name}.yml`));
  const [stages, shard] = [read('sweep-stages'), read('sweep-shard')];
  const handed = (job, secrets, callee) => {
    expect(Object.keys(callee.on.workflow_call.secrets)).toEqual(expect.arrayContaining(Object.keys(job.secrets)));
    return expand(job.secrets, { secrets });
  };
  const onGitHub = { TEAM_HF: 'a', NGC_KEY: 'b', READER: 'c', WRITER: 'd', OF_THE_RUNNER: 'e' };
  for (const caller of [read('run-sweep').jobs.sweep, read('e2e-tests').jobs.e2e]) {
    for (const stage of [stages.jobs.canary, stages.jobs.shards]) {
      const secrets = handed(stage, handed(caller, onGitHub, stages), shard);
      expect(expand(shard.jobs.job.steps.find(({ id }) => id === 'run').env, { secrets })).toEqual({
        HF_TOKEN: 'a',
        NGC_KEY: 'b',
      });
      expect(secrets.SWEEPGATE_CHECKOUT_TOKEN).toBe('c');
    }
  }
  expect(handed(read('run-sweep').jobs.sweep, onGitHub, stages).SWEEPGATE_INGEST_TOKEN).toBe('d');

  init(repo.write('configs/sweepgate.yaml', 'launch: { secrets: [] }\n'), '--force');
  expect(read('sweep-shard').jobs.job.steps.find(({ id }) => id === 'run')).not.toHaveProperty('env');
  expect(WORKFLOWS.map((file) => repo.read(file)).join()).not.toContain('HF_TOKEN');
});

test.each([
  ['inferencex-e2e/', {}, 'inferencex-2026-09'],
  ['', { 'infx/launch.py': '' }, 'inferencex-2026-09'],
  ['', {}, 'inferencex-2026-08'],
])('recognises InferenceX in "%s" with %j as %s', (root, files, preset) => {
  const repo = fresh({
    [`${root}configs/nvidia-master.yaml`]: '{}\n',
    [`${root}perf-changelog.yaml`]: '[]\n',
    ...files,
  });
  expect(init(repo, '--uses', 'acme/sweepgate@v1').json().preset).toBe(preset);
  expect(parse(repo.read(`${root}configs/sweepgate.yaml`)).preset).toBe(preset);
  expect(repo.exists(schemaOf(repo, `${root}configs/sweepgate.yaml`))).toBe(true);
  expect(init(repo, '--example')).toMatchObject({ status: 1, stderr: expect.stringContaining('for a new repository') });
});

describeWith(['real data'], "InferenceX's own repository", () => {
  test('is planned without --preset once init has run', () => {
    const repo = Repo.real();
    expect(init(repo, '--uses', 'acme/sweepgate@v1').json().preset).toBe('inferencex-2026-08');
    expect(repo.run(['plan', '--base', 'HEAD~1', '--format', 'json']).json().jobs.length).toBeGreaterThan(0);
  });
});

test('says what is wrong with its flags, its place or its source', async () => {
  const repo = fresh();
  expect(init(repo, '--uses', 'acme/sweepgate')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('OWNER/REPO@REF'),
  });
  expect(init(new Repo())).toMatchObject({ status: 1, stderr: expect.stringContaining('git init') });
  init(repo);
  const fromCopy = await startNode(['.github/sweepgate/dist/cli.js', 'init'], repo.dir).done;
  expect(fromCopy).toMatchObject({ status: 1, stderr: expect.stringContaining('has no workflows') });
});

test("an earlier release's bundle is kept whole, or with --force replaced whole", () => {
  const [entry, old] = ['.github/sweepgate/dist/actions/check.js', '.github/sweepgate/dist/sweepgate.js'];
  const repo = fresh({ [entry]: "require('../sweepgate.js');\n", [old]: '// earlier\n' });
  expect(repo.run(['init']).stderr).toContain(`${entry} exists with other content and is kept`);
  expect([repo.exists(old), repo.exists('.github/sweepgate/dist/package.json')]).toEqual([true, false]);

  expect(repo.run(['init', '--force', '--format', 'json']).json().files).toContainEqual({
    file: old,
    state: 'removed',
  });
  expect([repo.exists(old), repo.exists('.github/sweepgate/dist/package.json')]).toEqual([false, true]);
});
