import { expect } from '@jest/globals';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { runAction } from '../../support/action.ts';
import { startGitHub, TOKENS } from '../../support/github/server.ts';
import { Repo, ROOT } from '../../support/repo.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { CHANGELOG, multiNode, projectFiles, recipe } from '../../images/support.ts';

const COUNTS = [
  'jobs',
  'passed',
  'failed',
  'cancelled',
  'skipped',
  'points',
  'measured',
  'compared',
  'warned',
  'regressed',
];

/** A repository with a bare `origin`, the fake GitHub on that, and a contributor's clone. */
export async function refreshWorld(image, { settings = {}, configs = [], files = {} } = {}) {
  const seed = Repo.with(
    projectFiles([multiNode('a', image, ['CONFIG_FILE=recipes/a.yaml']), ...configs], {
      'recipes/a.yaml': recipe(image),
      'configs/sweepgate.yaml': JSON.stringify({ ...settings, refresh: { configs: ['*'], ...settings.refresh } }),
      '.github/workflows/e2e-tests.yml': readFileSync(path.join(ROOT, 'workflows/e2e-tests.yml')),
      ...files,
    }),
  );
  const origin = Repo.clone(seed.dir, '--bare');
  const person = Repo.clone(origin.dir);
  const github = await startGitHub({ git: origin.dir });
  const env = { ...github.env, DOCKER_CONFIG: scratchFolder() };

  /** One run of the action, in a fresh shallow clone as a workflow has it. */
  const act = (inputs = {}) => {
    const cwd = Repo.clone(`file://${origin.dir}`, '--depth=1').dir;
    return runAction('actions/refresh', {
      cwd,
      env,
      inputs: { token: TOKENS.app, 'comment-token': TOKENS.actions, ...inputs },
    });
  };
  const smokes = () => github.runs.filter(({ event }) => event === 'workflow_dispatch');
  const push = (branch, edit) => {
    person.git('fetch', '-q');
    person.git('checkout', '-q', '-B', branch, `origin/${branch}`);
    edit(person);
    const commit = person.commit();
    person.git('push', '-q', 'origin', branch);
    return commit;
  };

  return {
    github,
    origin,
    person,
    env,
    act,
    smokes,
    push,
    /** Runs the action, which must succeed, and gives a line for each candidate. */
    async tick(inputs) {
      const { status, stdout, outputs } = await act(inputs);
      if (status !== 0) throw new Error(`exit ${status}:\n${stdout}`);
      return JSON.parse(outputs.candidates).map(({ state, steps, reason }) =>
        [`${state}:`, ...steps, reason].filter(Boolean).join(' '),
      );
    },
    /** Ends the last smoke run with a report, which has this cause unless it passes. */
    endSmoke(kind, id = kind) {
      const run = smokes().at(-1);
      const said = {
        summary: { en: `the ${id} fault @all`, zh: '某个故障' },
        step: { en: 'ask the operator', zh: '请联系管理员' },
      };
      const causes = kind ? [{ id, class: kind, ...said, excerpt: '', jobs: ['job'] }] : [];
      const counts = Object.fromEntries(COUNTS.map((name) => [name, 0]));
      const report = {
        version: 1,
        verdict: kind ? 'failed' : 'passed',
        counts,
        jobs: [],
        causes,
        comment: { en: '', zh: '', tables: '' },
      };
      github.addArtifact(run.id, 'sweep-report', { 'report.json': report });
      github.endRun(run.id, kind ? 'failure' : 'success');
    },
    repair: () => push(github.pull(1).head, (repo) => repo.append('recipes/a.yaml', '# Repaired\n')),
    branches: () =>
      origin.git('for-each-ref', '--format=%(refname:short)', 'refs/heads/sweepgate').split('\n').filter(Boolean),
    comment: () => github.ourComments(1).join('\n'),
  };
}

export function expectSweepable({ github, person }) {
  const pull = github.pull(1);
  expect(pull).toMatchObject({ state: 'open', draft: false, labels: ['full-sweep-fail-fast'] });
  person.git('fetch', '-q');
  const flags = [
    '--base',
    'origin/main',
    '--head',
    `origin/${pull.head}`,
    '--pr',
    '1',
    '--repo',
    github.repo,
    '--format',
    'json',
  ];
  const { diagnostics } = person.run(['check', ...flags]).json();
  expect(diagnostics.filter(({ severity }) => severity !== 'notice')).toEqual([]);
  expect(person.git('show', `origin/${pull.head}:${CHANGELOG}`)).toMatch(/acme\/bench\/pull\/1$/);
}

export function expectClosed(world, words) {
  expect([world.github.pull(1).state, world.branches()]).toEqual(['closed', []]);
  expect(world.github.runs.filter(({ status }) => status !== 'completed')).toEqual([]);
  expect(world.comment()).toContain(words);
  expect(world.comment()).toContain('已终止');
}
