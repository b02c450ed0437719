import { expect, test } from '@jest/globals';
import { describeWith } from '../support/needs.ts';
import { act } from './support/act.ts';
import { DISAGG, Site, VIEWER } from './support/site.ts';

const SLOW = 300_000;
const ran = ({ jobs }) => jobs.map(({ id, result }) => `${id} ${result}`);

describeWith(['act', 'loopback only'], 'the installed workflows under act, with the process driver', () => {
  test(
    'a labelled pull request goes from the check to one bilingual comment',
    async () => {
      const site = await Site.open({ installed: true });
      site.propose({ keys: ['toy-fp8-local-agentic', DISAGG] });
      const checked = await act(site, site.event('opened'), { workflow: 'check-changelog.yml' });
      expect(ran(checked)).toEqual(['check-changelog success']);

      const run = site.event('labeled', 'full-sweep-fail-fast');
      const swept = await act(site, run);
      const plan = swept.artifact('sweepgate-plan', 'plan.json');
      expect(ran(swept)).toEqual(['plan success', ...plan.jobs.map(() => 'job success'), 'report success']);
      expect(plan.shards).toHaveLength(2);
      expect(swept.jobs[1].name).toBe(plan.jobs.find(({ id }) => id === plan.canary).name);
      expect(new Set(swept.jobs.slice(1, -1).map(({ name }) => name))).toEqual(
        new Set(plan.jobs.map(({ name }) => name)),
      );
      expect(swept.status).toBe(0);

      const perJob = plan.jobs.flatMap(({ id }) => [
        `outcome_${id}_1`,
        expect.stringMatching(`^(bmk|bmk_agentic|eval)_${id}$`),
      ]);
      expect(swept.artifacts).toEqual(expect.arrayContaining([...perJob, 'results_bmk', 'run-stats', 'sweep-report']));
      expect(swept.artifact('changelog-metadata', 'changelog_metadata.json').entries[0]['pr-link']).toMatch(/pull\/1$/);
      const comment = site.comment();
      expect(comment).toMatch(/### ✅ Sweep: passed[^]*<details><summary>中文<\/summary>\n\n### ✅ 扫描：已通过/);
      expect(comment).toContain(`${VIEWER}/inference?unofficialRun=${run.id}`);
    },
    SLOW,
  );
});
