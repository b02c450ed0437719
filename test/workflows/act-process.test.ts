import { expect, test } from '@jest/globals';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { stringify } from 'yaml';
import { describeWith } from '../support/needs.ts';
import { ROOT } from '../support/repo.ts';
import { act, SLOW } from './support/act.ts';
import { DISAGG, editSettings, Site } from './support/site.ts';

const AGENTIC = 'toy-fp8-local-agentic';

/** Says that the cluster is idle, and notes who asked for which path. */
async function startTelemetry() {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(`${request.url} ${request.headers.authorization}`);
    const now = new Date().toISOString();
    const summary = { totalNodes: 4, allocatedNodes: 0, mixedNodes: 0, idleNodes: 4, downNodes: 0, otherNodes: 0 };
    const cluster = {
      clusterId: 'local',
      status: 'operational',
      stale: false,
      observedAt: now,
      receivedAt: now,
      summary,
    };
    response.end(
      JSON.stringify({
        kind: 'inferencex.status.clusters',
        generatedAt: now,
        data: { available: true, clusters: [cluster] },
      }),
    );
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { asked, url: `http://127.0.0.1:${server.address().port}` };
}

describeWith(['act', 'loopback only'], 'the installed workflows under act, with the process driver', () => {
  test(
    "the first release's workflows still sweep with these actions",
    async () => {
      const site = await Site.open({ installed: true });
      cpSync(path.join(ROOT, 'test/fixtures/stored/v1/workflows'), site.repo.path('.github/workflows'), {
        recursive: true,
      });
      site.repo.commit();
      site.propose({ keys: DISAGG });
      const { ran, artifacts } = await act(site, site.event('labeled', 'full-sweep-enabled'));
      expect(ran).toEqual(['plan success', 'job success', 'report success']);
      expect(artifacts).toEqual(expect.arrayContaining(['results_bmk', 'sweep-report']));
      expect(site.comment()).toContain('Sweep: passed');
    },
    SLOW,
  );

  test(
    'a scheduled run adds to the data branch, and a pull request is compared with it',
    async () => {
      const settings = {
        schedule: { configs: [DISAGG] },
        history: { branch: 'data' },
        baseline: { source: 'history' },
      };
      const site = await Site.open({ installed: true, settings });
      const main = site.repo.git('rev-parse', 'main');
      const nightly = site.github.addRun({ event: 'schedule', branch: 'main', payload: { schedule: '43 2 * * *' } });
      expect((await act(site, nightly)).ran).toEqual([
        'plan success',
        'job success',
        'report success',
        'history success',
      ]);
      expect(site.repo.git('ls-tree', '-r', '--name-only', 'data')).toMatch(
        new RegExp(`^\\d{4}/\\w+-${nightly.id}-\\w+\\.jsonl$`),
      );

      const data = site.repo.git('rev-parse', 'data');
      site.propose({ keys: DISAGG });
      const swept = await act(site, site.event('labeled', 'non-canary-full-sweep-enabled'));
      expect(swept.ran).toEqual(['plan success', 'job success', 'report success']);
      expect(swept.artifact('sweep-baseline-1', 'baseline.json').reference).toMatch(/^history@\w+$/);
      expect(site.comment()).toMatch(
        new RegExp(`commit \`${main.slice(0, 7)}\`.*\\[run ${nightly.id}\\].* 2 points compared`),
      );
      expect(site.repo.git('rev-parse', 'data')).toBe(data);
    },
    SLOW,
  );

  test(
    'a dispatched commit that replaces the bundle, the budget and the telemetry URL has no effect through them',
    async () => {
      const telemetry = await startTelemetry();
      const limits = (hours, page) => ({
        cost: { 'budget-gpu-hours': hours },
        capacity: { telemetry: telemetry.url + page },
      });
      const site = await Site.open({
        installed: true,
        settings: { ...limits(0.1, '/base'), clusters: { local: { capacity: 'telemetry' } } },
      });
      const ref = site.push((repo) =>
        editSettings(repo, limits(1000, '/commit')).write(
          '.github/sweepgate/dist/actions/plan.js',
          'throw new Error("replaced");\n',
        ),
      );
      const dispatch = (key) => site.dispatch({ ref, 'generate-cli-command': `test-config --config-keys ${key}` });
      const refused = await act(site, dispatch(AGENTIC));
      expect(refused.ran).toEqual(['plan failure']);
      expect(refused.log).toContain('above the budget of 0.1');

      const ran = await act(site, dispatch(DISAGG), { secrets: { SWEEPGATE_TELEMETRY_TOKEN: 'telemetry-token' } });
      expect(ran.ran.sort()).toEqual(['admitted', 'job', 'plan', 'report', 'telemetry'].map((id) => `${id} success`));
      expect(ran.artifact('sweepgate-plan', 'plan.json').head).toBe(ref);
      expect(telemetry.asked).toEqual(['/base Bearer telemetry-token']);
    },
    SLOW,
  );

  test(
    "a workflow that calls e2e-tests.yml runs a job with its inputs, the commit's submodule and a renamed secret",
    async () => {
      const settings = {
        launch: { command: ['sh', 'launch.sh'], secrets: ['NGC_KEY'] },
        'secret-names': { NGC_KEY: 'TEAM_NGC' },
        results: { artifacts: { traces: { files: ['trace*'] } } },
      };
      const site = await Site.open({ installed: true, settings });
      const { repo } = site;
      expect(repo.run(['init', '--force']).status).toBe(0);
      repo.addSubmodule('client', { tool: 'client' });
      const call = {
        uses: './.github/workflows/e2e-tests.yml',
        with: { 'generate-cli-command': `test-config --config-keys ${DISAGG}`, 'swebench-gen-mode': 'agentic' },
        secrets: 'inherit',
      };
      const said =
        'echo "$(cat client/tool) ${#NGC_KEY} $SWEBENCH_GEN_MODE $GITHUB_ACTIONS $GITHUB_RUN_ID" | tee trace.bin trace:2.bin';
      repo
        .write(
          '.github/workflows/nightly.yml',
          stringify({ on: { schedule: [{ cron: '0 0 * * *' }] }, jobs: { call } }),
        )
        .write('launch.sh', `${said}\nexec node examples/workload/launch.mjs\n`)
        .commit();
      const run = site.github.addRun({ workflow: 'nightly.yml', event: 'schedule', branch: 'main', payload: {} });
      const { ran, artifact, files } = await act(site, run, { secrets: { TEAM_NGC: 'seven77' } });
      expect(ran).toEqual(['plan success', 'job success', 'report success']);
      const [{ id }] = artifact('sweepgate-plan', 'plan.json').jobs;
      const line = `client 7 agentic true ${run.id}\n`;
      expect(files(`logs_${id}_1`)['job.log']).toContain(line);
      expect(files(`traces_${id}`)).toEqual({ 'trace.bin': line, 'trace%3A2.bin': line });
      const outcome = artifact(`outcome_${id}_1`, 'outcome.json');
      expect(Object.keys(files(`outcome_${id}_1`)).sort()).toEqual([...outcome.files, 'outcome.json'].sort());
    },
    SLOW,
  );

  test(
    'the required status fails a faulty change in the merge queue',
    async () => {
      const site = await Site.open({ installed: true });
      const [base, head] = [
        site.repo.git('rev-parse', 'main'),
        site.github.headOf(site.propose({ keys: 'toy-unknown' })),
      ];
      const group = { base_sha: base, head_sha: head, head_ref: `refs/heads/gh-readonly-queue/main/pr-1-${base}` };
      const payload = { action: 'checks_requested', merge_group: group };
      const { ran, log } = await act(
        site,
        site.github.addRun({ workflow: 'check-changelog.yml', event: 'merge_group', payload }),
      );
      expect(ran).toEqual(['check-changelog failure']);
      expect(log).toContain('changelog/unknown-key');
    },
    SLOW,
  );
});
