import { expect, test } from '@jest/globals';
import { marked } from 'marked';
import { describeWith } from '../support/needs.ts';
import { act } from '../workflows/support/act.ts';
import { editSettings, SINGLE, Site } from '../workflows/support/site.ts';
import { commentRun, deliver, edit, followUp, openSite, say } from './support/review.ts';

const FORK = { headRepo: 'outsider/bench' };
const dispatched = ({ github }) => github.runs.filter(({ inputs }) => inputs?.ref);

async function forked(options, pull) {
  const site = await openSite(options);
  site.propose({ ...FORK, ...pull });
  return { site, head: site.repo.git('rev-parse', 'change') };
}

test('/sweep dispatches exactly the approved commit, once', async () => {
  const { site, head } = await forked({}, { labels: ['sweep-enabled'] });
  const comment = site.github.addComment(1, 'reviewer', `/sweep ${head}`);
  const written = { ...comment };
  // The edit comes before the first run, which is then run again.
  await edit(site, comment, `${comment.body}\n\nThanks.`);
  const { answer } = await deliver(site, written);
  await deliver(site, written);
  expect([answer, comment.reactions]).toEqual(['accepted', ['+1']]);
  expect(dispatched(site)).toMatchObject([
    { branch: 'main', inputs: { ref: head, pr: '1', 'sweep-label': 'sweep-enabled' } },
  ]);
  expect(site.comment()).toMatch(/dispatched.*已发起/is);
  const { plan } = await site.plan(site.dispatch(dispatched(site)[0].inputs));
  expect(plan).toMatchObject({ head, trigger: 'approval', policy: { trim: true } });
});

test('read permission, a short id, a quotation and an edit approve nothing', async () => {
  const { site, head } = await forked();
  site.github.permissions.sorter = 'triage';
  expect(await say(site, 'sorter', `/sweep ${head}`)).toMatchObject({
    answer: 'refused',
    stdout: expect.stringContaining('write permission'),
  });
  await say(site, 'reviewer', `/sweep ${head.slice(0, 12)}`);
  expect(site.comment()).toContain(`The head is \`${head}\``);
  const { answer, comment } = await say(site, 'reviewer', `> /sweep ${head}`);
  expect([answer, comment.reactions]).toEqual(['ignored', []]);
  await edit(site, comment, `/sweep ${head}`, 'maintainer');
  expect(site.comment()).toContain('an edit approves no commit');
  expect(dispatched(site)).toEqual([]);
});

test('a push after /sweep needs a new approval', async () => {
  const { site, head } = await forked({}, { labels: ['full-sweep-enabled'] });
  await say(site, 'reviewer', `/sweep ${head}`);
  const next = site.push((repo) => repo.append('examples/workload/launch.mjs', '// Unread\n'));
  expect((await site.plan(site.event('synchronize'))).plan).toBeUndefined();
  expect((await site.plan(site.dispatch(dispatched(site)[0].inputs))).plan).toBeUndefined();
  expect((await say(site, 'reviewer', `/sweep ${head}`)).answer).toBe('refused');
  expect(site.comment()).toContain(`is not the head. Review \`${next}\``);
  await say(site, 'reviewer', `/sweep ${next}`);
  expect(dispatched(site).map(({ inputs }) => inputs.ref)).toEqual([head, next]);
  expect(site.comment()).not.toContain('Command refused');
});

test('a running sweep can still report after a /sweep whose check fails', async () => {
  const { site, head } = await forked({ uploads: true }, { keys: SINGLE });
  const approve = async (commit) => {
    await say(site, 'reviewer', `/sweep ${commit}`);
    const run = dispatched(site).at(-1);
    const { status } = await site.plan(Object.assign(run, { status: 'in_progress', payload: { inputs: run.inputs } }));
    return { run, status };
  };
  const first = await approve(head);
  expect((await approve(site.push((repo) => repo.addEntry('no-such-config')))).status).toBe(1);
  await site.conclude(first.run);
  expect(site.comment()).toContain('Sweep: passed');
});

test("an approved commit's own budget and telemetry have no effect", async () => {
  const settings = {
    cost: { 'budget-gpu-hours': 0.1, 'fixed-point-minutes': 2 },
    capacity: { telemetry: 'ours.json' },
  };
  const loosen = (repo) => editSettings(repo.addEntry(SINGLE), { cost: null, capacity: { telemetry: 'theirs.json' } });
  const { site, head } = await forked({ settings }, { edit: loosen });
  await say(site, 'reviewer', `/sweep ${head}`);
  const [{ inputs }] = dispatched(site);
  expect(inputs['sweep-label']).toBe('full-sweep-enabled');
  expect(await site.plan(site.dispatch(inputs))).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('above the budget'),
  });
  site.pull.labels = ['budget-approved'];
  expect((await site.plan(site.dispatch(inputs))).plan.settings).toMatchObject(settings);
});

test('a dispatch that GitHub refuses is answered with the reason', async () => {
  const { site, head } = await forked();
  site.github.fail('actions/create-workflow-dispatch', { status: 403, message: '@team </details>\n::error::$(id)' });
  const { answer, stdout } = await say(site, 'reviewer', `/sweep ${head}`);
  expect(answer).toBe('refused');
  expect(site.comment()).toMatch(/@&#8203;team &lt;\/details&gt;.*`actions: write`/);
  expect(stdout).not.toMatch(/^::error/m);
});

test("a fork's comment is written after its run, from git alone, and its text stays text", async () => {
  const key = '`x` @team </details> ::error::y $(id)';
  const { site } = await forked({}, { keys: key, title: key });
  const run = Object.assign(site.event('opened'), { workflow: 'check-changelog.yml', pulls: [] });
  site.github.addPull({ headRepo: 'another/bench' });
  site.github.addArtifact(run.id, 'sweepgate-plan', { 'plan.json': '{}' });
  const { stdout } = await followUp(site, run);
  const html = marked.parse(site.comment());
  expect(html).toContain('$(id)');
  expect(html.split('<details').length).toBe(html.split('</details>').length);
  expect(html.replace(/<code.*?<\/code>/gs, '')).not.toContain('@team');
  expect(stdout).not.toMatch(/^::error/m);
  expect(site.github.comments).toHaveLength(1);
  expect(site.github.requests.filter(({ id }) => id.includes('artifact'))).toEqual([]);

  site.push((repo) => repo.write('notes.txt', 'More\n'));
  expect((await followUp(site, run)).stdout).toContain('not for the head');
});

describeWith(['act', 'loopback only'], 'under act, in a repository made by init', () => {
  test('a fork that replaces the copied bundle and CODEOWNERS gets its comment and its approval from ours', async () => {
    const site = await Site.open({ installed: true });
    site.repo.write('CODEOWNERS', '/perf-changelog.yaml @reviewer\n').commit();
    const replace = (repo) =>
      repo.write('.github/sweepgate/dist/actions/follow-up.js', 'process.exit(9);\n').write('CODEOWNERS', '');
    site.propose({ ...FORK, edit: (repo) => replace(repo.addEntry(SINGLE)) });
    const { id, headSha } = site.event('opened');
    const payload = { action: 'completed', workflow_run: { id, event: 'pull_request' } };

    const followed = await act(site, site.github.addRun({ workflow: 'follow-up.yml', event: 'workflow_run', payload }));
    expect(followed.jobs).toMatchObject([{ id: 'follow-up', result: 'success' }]);
    expect(site.comment()).toMatch(new RegExp(`/sweep ${headSha}.*\`@reviewer\` must sign`, 's'));
    const answered = await act(site, commentRun(site, site.github.addComment(1, 'reviewer', `/sweep ${headSha}`)));
    expect(answered.jobs).toMatchObject([{ id: 'respond', result: 'success' }]);
    expect(dispatched(site)).toMatchObject([{ branch: 'main', inputs: { ref: headSha } }]);
  });
});
