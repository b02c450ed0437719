import { expect, test } from '@jest/globals';
import { TOKENS } from '../support/github/server.ts';
import { SINGLE } from '../workflows/support/site.ts';
import { deliver, edit, followUp, openSite, remove, say, swept } from './support/review.ts';

const SIGNED = 'As a PR reviewer and CODEOWNER, I confirm:\n- [x] the sweep is sound\n';
const OWNERS = '* @maintainer\n/docs/ @Reviewer\n/runners/ @acme/gpu\n/perf-changelog.yaml @reviewer\n';
const writeDocs = (repo) => repo.write('docs/a.md', 'Text\n').write('notes.txt', 'Text\n');

async function owned(change = writeDocs, settings = {}) {
  const site = await openSite({ settings, files: { '.github/CODEOWNERS': OWNERS } });
  site.propose({ edit: change });
  site.event('opened');
  return site;
}

function status({ github, pull }) {
  const found = github.statuses.findLast(({ sha }) => sha === github.headOf(pull));
  expect(found.context).toBe('codeowner-signoff-verify');
  return `${found.state}: ${found.description}`;
}

test('the first look names who must sign, and only their finished checklist passes', async () => {
  const site = await owned((repo) => writeDocs(repo).write('.github/CODEOWNERS', '* @contributor\n'));
  await followUp(site);
  expect(status(site)).toBe('pending: Waiting for @Reviewer');
  expect(site.comment()).toMatch(/`@Reviewer` must sign for `docs\/a.md`.*需要 `@Reviewer` 签核/s);

  expect((await say(site, 'contributor', SIGNED)).answer).toBe('refused');
  await say(site, 'maintainer', SIGNED);
  const { comment } = await say(site, 'reviewer', SIGNED.replace('[x]', '[ ]'));
  expect((await edit(site, comment, SIGNED, 'maintainer')).answer).toBe('refused');
  expect(site.github.statuses.map(({ state }) => state)).toEqual(['pending']);
  await edit(site, comment, `${SIGNED}- [X] and the docs`);
  expect(status(site)).toMatch(/^success/);
  await remove(site, comment);
  expect(status(site)).toMatch(/^pending/);
});

test('a sweep of the present points must pass; a new pr-link keeps the sign-off, and any other push voids it', async () => {
  const site = await owned((repo) => repo.addEntry(SINGLE));
  await swept(site, { labels: ['sweep-enabled'] });
  const { comment } = await say(site, 'reviewer', SIGNED);
  expect(status(site)).toBe('pending: A sweep of all the present points must pass.');
  const approved = { workflow: 'e2e-tests.yml', event: 'workflow_dispatch', title: 'e2e Test - PR 1 sweep comment-5' };
  await followUp(site, await swept(site, approved));
  expect(status(site)).toMatch(/^success/);

  site.push((repo) => repo.replace('perf-changelog.yaml', /XXX\n$/, 'https://github.com/acme/bench/pull/1\n'));
  await followUp(site);
  expect(status(site)).toMatch(/^success/);
  const queued = { event: 'merge_group', branch: 'gh-readonly-queue/main/pr-1-abc123', headSha: 'c'.repeat(40) };
  await followUp(site, site.github.addRun(queued));
  expect(site.github.statuses.at(-1)).toMatchObject({ sha: queued.headSha, state: 'success' });

  site.push((repo) => repo.replace('perf-changelog.yaml', 'Retune.', 'Other words.'));
  site.event('synchronize');
  await deliver(site, comment);
  expect(status(site)).toBe('pending: Waiting for @reviewer');
  expect(site.comment()).toContain('voided the sign-off of `reviewer`');
  await edit(site, comment, SIGNED);
  expect(status(site)).toMatch(/^success/);
});

test("a sweep counts until the pull request edits a file of its points, but not for the base's edits", async () => {
  const site = await owned((repo) => repo.addEntry(SINGLE));
  const edited = (repo) => repo.append('examples/workload/launch.mjs', '// Changed\n');
  const approve = async () => {
    const commit = site.github.headOf(site.pull);
    site.pull.reviews.push({ author: 'reviewer', state: 'APPROVED', commit, at: site.github.now() });
    await followUp(site);
    return status(site);
  };
  await swept(site);
  edited(site.repo).commit();
  site.push((repo) => repo.git('merge', '-q', '--no-commit', 'main'));
  expect(await approve()).toMatch(/^success/);
  site.push(edited);
  expect(await approve()).toBe('pending: A sweep of all the present points must pass.');
});

test('a push that changes only a submodule voids it, and so does losing write permission', async () => {
  const site = await owned();
  await say(site, 'reviewer', SIGNED);
  site.github.permissions.reviewer = 'read';
  await followUp(site);
  expect(status(site)).toMatch(/^pending/);
  site.github.permissions.reviewer = 'write';
  site.repo.git('checkout', '-q', 'change');
  site.repo.git('update-index', '--add', '--cacheinfo', `160000,${'d'.repeat(40)},vendor`);
  site.repo.git('commit', '-qm', 'Add a submodule');
  site.repo.git('checkout', '-q', 'main');
  await followUp(site);
  expect(status(site)).toMatch(/^pending/);
});

test('a commit that arrives between the comment and its run is not signed', async () => {
  const site = await owned();
  const comment = site.github.addComment(1, 'reviewer', SIGNED);
  site.github.skew = 5000;
  site.push((repo) => repo.write('docs/a.md', 'Unread\n'));
  site.event('synchronize');
  expect((await deliver(site, comment)).answer).toBe('refused');
  expect([status(site), site.comment()]).toEqual([
    expect.stringMatching(/^pending/),
    expect.stringContaining('was pushed after'),
  ]);
});

test('a team is pending and named until a token can read it', async () => {
  const site = await owned((repo) => repo.write('runners/a.sh', ''));
  site.github.teams['acme/gpu'] = ['reviewer'];
  await say(site, 'reviewer', SIGNED);
  expect(status(site)).toBe("pending: Can't tell who is behind @acme/gpu");
  await followUp(site, undefined, { 'team-token': TOKENS.app });
  expect(status(site)).toMatch(/^success/);
});

test('two owners who sign at once both count, one through a team in the settings', async () => {
  const site = await owned((repo) => writeDocs(repo).write('runners/a.sh', ''), {
    'sign-off': { teams: { 'acme/gpu': ['maintainer'] } },
  });
  await followUp(site);
  await Promise.all(['reviewer', 'maintainer'].map((login) => say(site, login, SIGNED)));
  expect(status(site)).toMatch(/^success/);
  expect(site.comment()).toContain('Sign-off: complete');
});

test('a sign-off that a slow writer overwrites is recorded again', async () => {
  const site = await owned();
  await followUp(site);
  const [ours] = site.github.comments;
  const { body } = ours;
  site.github.intercept(
    'reactions/create-for-issue-comment',
    (_, proceed) => Object.assign(ours, { body }) && proceed(),
  );
  await say(site, 'reviewer', SIGNED);
  expect(site.sections()['sign-off']).toMatchObject({ en: expect.stringContaining('complete'), data: [{}] });
});

test('a repository without CODEOWNERS gets no status and no section', async () => {
  const site = await openSite();
  site.propose();
  await followUp(site);
  expect([site.github.statuses, site.github.comments]).toEqual([[], []]);
});

const unread = (repo) => repo.write('docs/a.md', 'Unread\n');
const pass = (site, seconds) => (site.github.skew += seconds * 1000);
const happen = (site, event, commit) => site.pull.history.push({ event, commit, at: site.github.now() });

function forcePush(site, commit) {
  site.repo.git('branch', '-f', 'change', commit);
  happen(site, 'head_ref_force_pushed', commit);
}

test.each([
  ['one that starts no run', (site) => site.push(unread, 'Tidy [skip ci]')],
  [
    'one whose run belongs to another branch',
    (site) => site.github.addRun({ headSha: site.push(unread), branch: 'other', createdAt: 0 }),
  ],
  ['a forced push back to an earlier head', (site, earlier) => forcePush(site, earlier)],
])('a commit that follows the comment is not signed: %s', async (_, arrive) => {
  const site = await owned();
  const earlier = site.github.headOf(site.pull);
  pass(site, 100);
  site.push((repo) => repo.write('docs/a.md', 'Read\n'), 'Reword [skip ci]');
  if (!/forced/.test(_)) site.event('synchronize');
  const comment = site.github.addComment(1, 'reviewer', SIGNED);
  pass(site, 5);
  arrive(site, earlier);
  expect([(await deliver(site, comment)).answer, status(site)]).toEqual(['refused', expect.stringMatching(/^pending/)]);
});

test('a head that was taken away before its run began, and comes back after the comment, is not signed', async () => {
  const site = await owned();
  const read = site.github.headOf(site.pull);
  pass(site, 100);
  const hidden = site.push(unread);
  forcePush(site, read);
  pass(site, 3);
  site.github.addRun({ headSha: hidden });
  pass(site, 100);
  const comment = site.github.addComment(1, 'reviewer', SIGNED);
  site.repo.git('branch', '-f', 'change', hidden);
  expect((await deliver(site, comment)).answer).toBe('refused');

  // A forced push that made the head is no obstacle.
  forcePush(site, read);
  site.event('synchronize');
  expect((await say(site, 'reviewer', SIGNED)).answer).toBe('accepted');
});

test("an owner's approving review signs its commit, until a push, a later verdict or another base", async () => {
  const site = await owned();
  const review = (author, state, body) =>
    site.pull.reviews.push({ author, state, body, commit: site.github.headOf(site.pull), at: site.github.now() });
  const stateNow = async () => {
    await followUp(
      site,
      site.github.addRun({ event: 'pull_request_review', title: 'Review of PR 1', conclusion: 'success' }),
    );
    return status(site).replace(/:.*/, '');
  };
  review('maintainer', 'APPROVED');
  review('reviewer', 'APPROVED', SIGNED.replace('[x]', '[ ]'));
  expect(await stateNow()).toBe('pending');
  review('reviewer', 'APPROVED');
  review('reviewer', 'COMMENTED');
  expect(await stateNow()).toBe('success');
  site.push(unread, 'Tidy [skip ci]');
  expect(await stateNow()).toBe('pending');
  review('reviewer', 'APPROVED');
  review('reviewer', 'CHANGES_REQUESTED');
  expect(await stateNow()).toBe('pending');
  review('reviewer', 'APPROVED');
  pass(site, 5);
  happen(site, 'base_ref_changed');
  expect([await stateNow(), site.comment()]).toEqual([
    'pending',
    expect.stringContaining('voided the sign-off of `reviewer`'),
  ]);
});

test('a second pull request with the same head and another base does not turn the status green', async () => {
  const site = await owned();
  site.repo.git('branch', 'other', 'change');
  site.push((repo) => repo.write('notes.txt', 'Unowned\n'));
  site.repo.git('branch', 'twin', 'change');
  site.github.addPull({ head: 'twin', base: 'other' });
  const ofTwin = () => site.github.addRun({ branch: 'twin', headSha: site.github.headOf(site.pull) });
  await followUp(site, ofTwin());
  expect(status(site)).toBe('pending: Waiting for #1, which has the same head');
  site.event('synchronize');
  await say(site, 'reviewer', SIGNED);
  await followUp(site, ofTwin());
  expect(status(site)).toMatch(/^success/);
});

test('a sweep that outlasts a corrected link completes the sign-off when it ends', async () => {
  const site = await owned((repo) => repo.addEntry(SINGLE));
  const run = await swept(site);
  site.push((repo) => repo.replace('perf-changelog.yaml', /XXX\n$/, 'https://github.com/acme/bench/pull/1\n'));
  site.pull.reviews.push({ author: 'reviewer', state: 'APPROVED', commit: run.headSha, at: site.github.now() });
  await followUp(site, run);
  expect(status(site)).toMatch(/^success/);
});
