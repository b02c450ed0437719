import { describe, expect, test } from '@jest/globals';
import { namedSource } from '../../src/pull-requests/reuse/sources.ts';
import { runAction } from '../support/action.ts';
import { connect } from '../support/github/connect.ts';
import { TOKENS } from '../support/github/server.ts';
import { Repo } from '../support/repo.ts';
import { deliver, followUp, openSite, remove, say, swept } from './support/review.ts';

const MASTER = 'configs/example-master.yaml';
const INGEST = { ingest: { repository: 'acme/viewer', payload: { target: 'live' } } };

async function proposed(options, pull) {
  const site = await openSite(options);
  site.propose(pull);
  return site;
}

const standing = (site) => site.sections().reuse.en;

function ingest(site, run, plan, token = TOKENS.app) {
  site.github.otherRepos = ['acme/viewer'];
  const cwd = new Repo().write('plan.json', JSON.stringify(plan)).dir;
  const inputs = { plan: 'plan.json', token: TOKENS.actions, 'ingest-token': token };
  return runAction('actions/ingest', { cwd, inputs, env: site.envOf(run) });
}

test('real results go from a sweep, past a new commit and the merge, to the ingest', async () => {
  const site = await proposed({ settings: INGEST });
  const sweep = site.event('labeled', 'full-sweep-enabled');
  await site.plan(sweep);
  await site.finish(sweep);
  const { comment } = await say(site, 'reviewer', 'Looks right.\n/reuse-sweep-run');
  expect(comment.reactions).toEqual(['+1']);
  expect(standing(site)).toMatch(new RegExp(`will be reused.*runs/${sweep.id}.*A rerun would take 3 benchmark`, 's'));

  site.push((repo) => repo.write('notes.txt', 'More\n'));
  expect((await site.plan(site.event('synchronize'))).outputs.decision).toBe('reuse');
  const merge = site.merge();
  const { plan } = await site.plan(merge);
  expect(plan.reusedRun).toBe(sweep.id);
  expect(site.comment()).toMatch(/results were reused.*已复用结果/s);
  await ingest(site, merge, plan);
  const payload = { 'source-run-id': String(sweep.id), 'merge-run-id': String(merge.id), target: 'live' };
  expect(site.github.events).toMatchObject([
    { action: 'ingest-results', repo: 'acme/viewer', actor: 'refresh-app[bot]', payload },
  ]);
}, 300_000);

test('a commenter with read permission is refused with two API calls, and has no effect at the merge', async () => {
  const site = await proposed();
  const { id } = await swept(site);
  const { answer, comment } = await say(site, 'contributor', `/use ${id}`);
  expect([answer, comment.reactions]).toEqual(['refused', ['confused']]);
  expect(site.github.requests).toHaveLength(2);
  expect((await site.plan(site.merge())).outputs.decision).toBe('sweep');
});

test('without an id it is the newest full sweep that passed; the newest command wins; deleting withdraws', async () => {
  const site = await proposed();
  const [older, newer] = [
    await swept(site),
    await swept(site, { workflow: 'e2e-tests.yml', event: 'workflow_dispatch', title: 'e2e Test - PR 1 sweep x' }),
  ];
  await swept(site, { labels: ['sweep-enabled'] });
  await swept(site, { failing: 1 });
  site.github.addRun({ conclusion: 'success' });
  const first = await say(site, 'reviewer', '/reuse-sweep-run');
  expect(standing(site)).toContain(`[${newer.id}]`);
  const second = await say(site, 'maintainer', `/use ${older.id}`);
  expect((await say(site, 'maintainer', '/use latest')).answer).toBe('refused');
  expect(standing(site)).toContain(`[${older.id}]`);
  await remove(site, second.comment);
  expect(standing(site)).toContain(`[${newer.id}]`);
  await remove(site, first.comment);
  expect(site.comment()).not.toContain('Reuse');
});

test('missing points are listed, and only a command after that accepts them', async () => {
  const site = await proposed();
  const { id } = await swept(site, { failing: 1 });
  const early = [1, 2].map(() => site.github.addComment(1, 'reviewer', `/use ${id}`));
  for (const comment of early) expect((await deliver(site, comment)).answer).toBe('refused');
  expect(site.comment()).toMatch(
    /does not hold.*lacks 1 point.*缺少 1 个测点.*`toy-fp8-local-single 8k1k tp2 c4` \| 4/s,
  );
  expect((await say(site, 'reviewer', `/use ${id}`)).answer).toBe('accepted');
  expect((await site.plan(site.merge())).plan.reusedRun).toBe(id);
});

test('it survives a rebase, and notices a later edit', async () => {
  const site = await proposed();
  const { id } = await swept(site);
  await say(site, 'reviewer', `/use ${id}`);
  site.repo.write('notes.txt', 'Other work\n').commit();
  site.push((repo) => repo.git('rebase', '-q', 'main'));
  await followUp(site);
  expect(standing(site)).toContain('will be reused');

  site.push((repo) => repo.replace(MASTER, 'engine:v1.0.0', 'engine:v2.0.0'));
  await followUp(site);
  expect(standing(site)).toContain('none of the present points');
  expect((await say(site, 'reviewer', `/use ${id}`)).answer).toBe('refused');
});

test('a launcher that changes on the base breaks the reuse, and the merge then fails without a sweep until a new command', async () => {
  const site = await proposed({
    settings: {
      'reuse-paths': ['setup/*.sh'],
      results: { process: ['sh', 'rows.sh'], processing: { 'if-present': true } },
    },
  });
  const { id } = await swept(site);
  await say(site, 'reviewer', `/use ${id}`);
  site.repo
    .append('examples/workload/launch.mjs', '// Changed\n')
    .write('setup/@team `a`.sh', '')
    .write('setup/a.txt', '')
    .write('rows.sh', '')
    .commit();
  await followUp(site);
  expect(site.sections().reuse.tables[0].split('\n').slice(2)).toEqual([
    '| `examples/workload/launch.mjs` |',
    '| `rows.sh` |',
    '| `` setup/@team `a`.sh `` |',
  ]);

  const merge = site.merge();
  const refused = await site.plan(merge);
  expect([refused.status, refused.plan]).toEqual([1, undefined]);
  expect(refused.stdout).toContain('predates changes to 3 files');
  expect((await say(site, 'reviewer', `/use ${id}`)).answer).toBe('accepted');
  expect((await site.plan(Object.assign(merge, { attempt: 2 }))).plan.reusedRun).toBe(id);
});

test("editing a config's script after the command stops the reuse", async () => {
  const site = await openSite({ settings: { paths: { scripts: { 'single-node': ['scripts/{model-prefix}.sh'] } } } });
  site.repo.write('scripts/toy.sh', 'serve --memory 0.8\n').commit();
  site.propose();
  const { id } = await swept(site);
  await say(site, 'reviewer', '/reuse-sweep-run');
  expect(standing(site)).toContain('will be reused');

  site.push((repo) => repo.write('scripts/toy.sh', 'serve --memory 0.9\n'));
  expect((await site.plan(site.event('synchronize'))).outputs.decision).not.toBe('reuse');
  expect(standing(site)).toContain(`run ${id} predates changes to 1 file`);
  expect(site.sections().reuse.tables[0]).toContain('`scripts/toy.sh`');
  const refused = await site.plan(site.merge());
  expect([refused.status, refused.plan]).toEqual([1, undefined]);
});

test("a cluster's new variable is a gap, and a new runner is none", async () => {
  const site = await proposed();
  const { id } = await swept(site);
  await say(site, 'reviewer', `/use ${id}`);
  site.repo.replace('configs/runners.yaml', 'local_0', 'local_0, local_9').commit();
  await followUp(site);
  expect(standing(site)).toContain('will be reused');
  site.repo.append('configs/runners.yaml', '    env: { NCCL_ALGO: Tree }\n').commit();
  await followUp(site);
  expect(site.sections().reuse.tables[0]).toContain('`clusters.local.env`');
});

test('runs that are no source say why', async () => {
  const site = await proposed({}, { keys: 'toy-fp8-local-agentic' });
  const github = connect(site.github);
  const pull = await github.pulls.get(1);
  const { plan } = await swept(site);
  const kept = site.github.artifacts.splice(0);
  const why = async (fields, planned = {}, artifact = {}) => {
    const { id } = site.github.addRun({ conclusion: 'cancelled', ...fields });
    for (const { name, zip } of kept.slice(1)) site.github.addArtifact(id, name, {}, { zip, ...artifact });
    site.github.addArtifact(id, 'sweepgate-plan', { 'plan.json': { ...plan, ...planned } });
    return (await namedSource(github, pull, id)).error?.en;
  };
  expect(await why({})).toBeUndefined();
  expect((await namedSource(github, pull, 5)).error.en).toContain('has no run 5');
  expect(await why({ workflow: 'other.yml' })).toContain('own sweep workflows');
  expect(await why({ headRepo: 'outsider/bench' })).toContain('own sweep workflows');
  expect(await why({ status: 'in_progress' })).toContain('has not ended');
  expect(await why({}, { pullRequest: 2 })).toContain('not planned for this pull request');
  expect(await why({}, { reusedRun: 7 })).toContain('no results of its own');
  expect(await why({}, { jobs: 'none' })).toContain("can't be read");
  expect(await why({}, {}, { expired: true })).toContain('have expired');
  const bars = [{ evalsOnly: true }, { fast: true }, { agenticSeconds: 60 }, { evalLimit: '5' }, { evalSuite: 'a' }];
  for (const bar of bars)
    expect(await why({}, { policy: { ...plan.policy, ...bar } })).toMatch(/evals only|duration|overrode/);
});

describe('the ingest', () => {
  test("a fresh agentic sweep is its own source, and only the default branch's results are sent", async () => {
    const site = await proposed({ settings: INGEST }, { keys: 'toy-fp8-local-agentic' });
    const run = await swept(site, { origin: { trigger: 'push' } });
    await ingest(site, run, { ...run.plan, trigger: 'label' });
    expect((await ingest(site, site.github.addRun(), run.plan)).stdout).toContain('has no results');
    expect(await ingest(site, run, run.plan, '')).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('SWEEPGATE_INGEST_TOKEN'),
    });
    expect(site.github.events).toEqual([]);

    site.github.fail('repos/create-dispatch-event', { accepted: true });
    expect((await ingest(site, run, run.plan)).status).toBe(3);
    const payload = { 'source-run-id': String(run.id), 'merge-run-id': String(run.id) };
    expect(site.github.events).toMatchObject([{ action: 'ingest-agentic-results', payload }]);
  });
});
