import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { execFileSync } from 'node:child_process';
import { describeWith } from '../support/needs.ts';
import { Repo } from '../support/repo.ts';
import { SLURM, startSlurm } from '../support/slurm.ts';
import { act, SLOW } from './support/act.ts';
import { DISAGG, Site } from './support/site.ts';

const LABEL = 'full-sweep-fail-fast';
const settings = {
  clusters: { local: { driver: 'slurm' } },
  launch: { 'poll-seconds': 0.2 },
  capacity: { 'wait-minutes': 0 },
};
const succeeded = (...ids) => ids.map((id) => `${id} success`);

describeWith(['act', 'mksquashfs', ...SLURM], 'the installed workflows under act, with jobs on Slurm', () => {
  let slurm, site, known;
  const play = (run, options) => act(site, run, { clusterEnv: slurm.env, ...options });
  const submitted = () => slurm.jobs('all').flatMap(({ id, state }) => (known.has(id) ? [] : state));
  beforeAll(async () => void (slurm = await startSlurm()));
  afterAll(() => slurm?.stop());
  beforeEach(async () => {
    await slurm.reset();
    known = new Set(slurm.jobs('all').map(({ id }) => id));
    site = await Site.open({ installed: true, settings });
  });

  test(
    'a labelled pull request goes from the check through gate, staging and canary to the final comment',
    async () => {
      const images = new Repo().write('root/engine', 'An image\n');
      execFileSync('mksquashfs', [images.path('root'), images.path('example.com_toy_engine_v1.0.0.sqsh'), '-quiet']);
      site.repo
        .append('configs/runners.yaml', `    slurm: { squash: { dir: ${images.dir}, import: pre-staged } }\n`)
        .commit();
      site.propose({ keys: [DISAGG, 'toy-fp8-local-agentic-wide'] });
      expect((await play(site.event('opened'), { workflow: 'check-changelog.yml' })).ran).toEqual(
        succeeded('check-changelog'),
      );

      const { ran, artifact } = await play(site.event('labeled', LABEL));
      const jobs = artifact('sweepgate-plan', 'plan.json').jobs.map(() => 'job');
      expect(ran.filter((job) => job !== 'admitted success')).toEqual(
        succeeded('plan', 'gate', 'stage', ...jobs, 'report'),
      );
      expect(submitted()).toEqual(jobs.map(() => 'COMPLETED'));
      const states = site.github
        .requestsTo('issues/update-comment')
        .map(({ body }) => /Sweep: (.*) ·/.exec(body.body)[1]);
      expect(site.github.requestsTo('issues/create-comment')[0].body.body).toContain('Sweep: waiting for capacity');
      expect(states).toEqual(['running', 'passed']);
      expect(site.comment()).toMatch(/Sweep: passed · 扫描：已通过[^]*The check passed/);
    },
    SLOW,
  );

  test(
    'a failed canary starts no other job, and a re-run that passes wins',
    async () => {
      const fault = new Repo().write('present', 'CUDA out of memory\n');
      const failing = `if (process.getBuiltinModule('node:fs').existsSync('${fault.path('present')}')) throw new Error('CUDA out of memory');\n`;
      const launcher = 'examples/workload/launch.mjs';
      site.propose({
        edit: (repo) =>
          repo
            .write(launcher, failing + repo.read(launcher).replace(/^#!.*/, ''))
            .addEntry([DISAGG, 'toy-fp8-local-agentic-wide']),
      });
      const run = site.event('labeled', LABEL);
      const { ran, status } = await play(run);
      expect(ran).toEqual([...succeeded('plan', 'gate', 'admitted'), 'job failure']);
      expect([status, submitted()]).toEqual([1, ['FAILED']]);
      const reported = await play(run, { reportAfter: { plan: 'success', gate: 'success', canary: 'failure' } });
      expect(reported.ran.at(-1)).toBe('report failure');
      expect(site.comment()).toMatch(/Sweep: failed · 扫描：失败[^]*The canary failed[^]*CUDA out of memory/);

      fault.remove('present');
      const again = await play(Object.assign(run, { attempt: 2, status: 'in_progress' }));
      expect(again.artifacts.filter((name) => name.endsWith('_1') && name.startsWith('outcome_'))).toHaveLength(1);
      expect(again.status).toBe(0);
      expect(site.comment()).toMatch(/Sweep: passed.*\n\n.*attempt 2/);
    },
    SLOW,
  );

  test(
    'a busy cluster gives "deferred" and no job',
    async () => {
      known.add(slurm.occupy('-N4', '--exclusive'));
      site.propose();
      const { ran, status } = await play(site.event('labeled', LABEL));
      expect(ran).toEqual(['plan success', 'gate failure', 'report failure']);
      expect([status, submitted()]).toEqual([1, []]);
      expect(site.comment()).toMatch(
        /Sweep: deferred · 扫描：未启动（集群繁忙）[^]*- `local`: [^]*choose "Re-run failed jobs"/,
      );
    },
    SLOW,
  );

  test(
    'a dispatch with a generate-cli-command completes',
    async () => {
      site.propose();
      const command = `test-config --config-files configs/example-master.yaml --config-keys ${DISAGG}`;
      const { ran } = await play(site.dispatch({ 'generate-cli-command': command, ref: 'change', pr: '1' }));
      expect(ran.sort()).toEqual(succeeded('admitted', 'gate', 'job', 'plan', 'report'));
      expect(submitted()).toEqual(['COMPLETED']);
      expect(site.comment()).toContain('Targeted run: passed');
    },
    SLOW,
  );

  test(
    'an empty plan ends green',
    async () => {
      site.propose({ edit: (repo) => repo.write('notes.md', 'A note\n') });
      expect(await play(site.event('labeled', LABEL))).toMatchObject({ status: 0, ran: ['plan success'] });
      expect(site.comment()).toMatch(/Sweep: passed[^]*nothing to run/);
    },
    SLOW,
  );
});
