import { expect, test } from '@jest/globals';
import { TOKENS } from '../support/github/server.ts';
import { describeWith } from '../support/needs.ts';
import { act, SLOW } from './support/act.ts';
import { DISAGG, SINGLE, Site, VIEWER } from './support/site.ts';

const WIDE = 'toy-fp8-local-agentic-wide';
const MASTER = 'configs/example-master.yaml';
const configsOf = (rows) => [...new Set(rows.map(({ sweepgate }) => sweepgate.config))].sort();

describeWith(['act', 'loopback only'], 'a pull request under act, from its label to its merge', () => {
  test(
    'a second push runs only the config that it changes, and the merge publishes all three',
    async () => {
      const settings = {
        'pull-requests': { 'carry-over': true },
        ingest: { repository: 'acme/viewer' },
        history: { branch: 'data' },
      };
      const site = await Site.open({ installed: true, settings });
      const configs = [WIDE, DISAGG, SINGLE];
      site.propose({
        edit: (repo) => repo.replace(MASTER, 'conc-end: 16', 'conc-end: 4').addEntry(configs, 'no-evals: true'),
      });
      const first = site.event('labeled', 'full-sweep-fail-fast');
      const swept = await act(site, first);
      const plan = swept.artifact('sweepgate-plan', 'plan.json');
      expect(swept.ran).toEqual(['plan success', ...configs.map(() => 'job success'), 'report success']);
      expect(plan.shards).toHaveLength(2);
      expect(swept.jobs[1].name).toBe(plan.jobs.find(({ id }) => id === plan.canary).name);
      expect(new Set(swept.jobs.slice(1, -1).map(({ name }) => name))).toEqual(
        new Set(plan.jobs.map(({ name }) => name)),
      );
      const rowsOf = ({ jobs }) => jobs.map(({ id }) => expect.stringMatching(`^(bmk|bmk_agentic)_${id}$`));
      const outcomes = plan.jobs.map(({ id }) => `outcome_${id}_1`);
      expect(swept.artifacts).toEqual(
        expect.arrayContaining([...rowsOf(plan), ...outcomes, 'results_bmk', 'run-stats', 'sweep-report']),
      );
      expect(site.comment()).toMatch(
        /^### ✅ Sweep: passed · 扫描：已通过[^]*<details><summary>中文<\/summary>\n\n运行/,
      );
      expect(site.comment()).toContain(`${VIEWER}/inference?unofficialRun=${first.id}`);

      site.push((repo) => repo.replace(MASTER, '{ tp: 2,', '{ tp: 4,'));
      const run = site.event('synchronize');
      const second = await act(site, run);
      expect(second.jobs.map(({ name }) => name)).toEqual(['plan', `${SINGLE} 8k1k tp4 c4`, 'report']);
      expect(second.log).toContain('Removing measured/');
      expect(configsOf(second.artifact('results_bmk', 'agg_bmk.json'))).toEqual(configs);
      expect(second.artifacts).toEqual(expect.arrayContaining(rowsOf(second.artifact('sweepgate-plan', 'plan.json'))));
      const report = second.artifact('sweep-report', 'report.json');
      expect(report).toMatchObject({ verdict: 'passed', counts: { passed: 3, measured: 4 } });
      expect(report.jobs.filter(({ carriedFrom }) => carriedFrom === first.id)).toHaveLength(2);

      site.github.otherRepos.push('acme/viewer');
      site.github.addComment(1, 'maintainer', '/reuse-sweep-run');
      const push = site.merge();
      const merged = await act(site, push, { secrets: { SWEEPGATE_INGEST_TOKEN: TOKENS.maintainer } });
      expect(merged.ran).toEqual(['plan success', 'report success', 'ingest success', 'history success']);
      const recorded = site.repo
        .run(['history', 'export', '--format', 'jsonl'])
        .stdout.trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      expect(recorded.map((point) => `${point.run} ${point.commit} ${point.config}`).sort()).toEqual(
        [WIDE, DISAGG, DISAGG, SINGLE].map((config) => `${run.id} ${push.headSha} ${config}`),
      );
      expect(merged.artifact('changelog-metadata', 'changelog_metadata.json').entries[0]['pr-link']).toMatch(
        /pull\/1$/,
      );
      expect(site.github.requestsTo('repos/create-dispatch-event').map(({ body }) => body.client_payload)).toEqual([
        { 'source-run-id': String(run.id), 'merge-run-id': String(push.id) },
      ]);
      expect(site.comment()).toContain('Sweep: reused');
    },
    SLOW,
  );
});
