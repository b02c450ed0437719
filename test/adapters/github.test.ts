import { describe, expect, test } from '@jest/globals';
import { ServiceError } from '../../src/core/failures.ts';
import { UnconfirmedRequest } from '../../src/ports/github.ts';
import { connect } from '../support/github/connect.ts';
import { ACTIONS_BOT, startGitHub, TOKENS } from '../support/github/server.ts';
import { Repo, ROOT } from '../support/repo.ts';

async function start(options, token) {
  const fake = await startGitHub(options);
  return { fake, github: connect(fake, token) };
}

describe('operations', () => {
  test('a pull request from its branch to its end', async () => {
    const repo = Repo.with({ 'a b/old.txt': 'kept\n' });
    const base = repo.git('rev-parse', 'HEAD');
    repo.git('checkout', '-q', '--detach');
    repo.git('mv', 'a b/old.txt', 'new.txt');
    const sha = repo.commit('Move it\n\n[skip-sweep]');
    const { fake, github } = await start({ git: repo.dir }, TOKENS.app);

    repo.git('branch', 'bump/a', sha);
    const main = await github.branches.defaultName();
    const pull = await github.pulls.create({ title: 'Bump', body: '', head: 'bump/a', base: main, draft: true });
    expect(pull).toMatchObject({ draft: true, fork: false, head: { sha }, base: { sha: base }, mergedAt: undefined });
    await github.pulls.markReady(pull);
    await github.pulls.addLabels(pull.number, ['a']);
    fake.addPull({ head: 'bump/a', headRepo: 'outsider/bench', headSha: base });
    expect(await github.pulls.list({ state: 'open', head: 'bump/a' })).toMatchObject([{ draft: false, labels: ['a'] }]);
    expect(await github.pulls.get(2)).toMatchObject({ fork: true });
    expect(await github.pulls.ofCommit(sha)).toMatchObject([{ number: 1 }]);
    expect(await github.commits.between(base, sha)).toEqual([{ sha }]);
    expect(await github.commits.get('bump/a')).toBe(sha);
    expect(await github.commits.get('absent')).toBeUndefined();
    expect(String(await github.commits.file(base, 'a b/old.txt'))).toBe('kept\n');
    expect(await github.commits.file(sha, 'a b/old.txt')).toBeUndefined();
    await github.commits.setStatus(sha, { context: 'c', state: 'pending', description: 'x'.repeat(200) });
    expect(await github.commits.statuses(sha)).toMatchObject([
      { state: 'pending', description: `${'x'.repeat(139)}…` },
    ]);
    expect(await github.pulls.update(1, { state: 'closed' })).toMatchObject({ closedAt: expect.any(Number) });
    for (let twice = 0; twice < 2; twice++) await github.branches.remove('bump/a');
    expect(await github.branches.tip('bump/a')).toBeUndefined();
    const actions = fake.events.map(({ name, action }) => action ?? name);
    expect(actions).toEqual(['opened', 'ready_for_review', 'labeled', 'closed']);
  });

  test('what GITHUB_TOKEN does starts no run, except a dispatch', async () => {
    const { fake, github } = await start();
    fake.addPull();
    await github.pulls.addLabels(1, ['sweep-enabled']);
    await github.comments.create(1, '/use 1');
    const id = await github.runs.dispatch('e2e-tests.yml', 'main', {});
    expect(fake.events).toMatchObject([{ name: 'workflow_dispatch', run: id, actor: ACTIONS_BOT }]);
  });

  test('lists go past their first page, and stop at a limit', async () => {
    const { fake, github } = await start();
    const jobs = Array.from({ length: 250 }, (_, index) => ({ name: `job ${index}`, status: 'queued' }));
    const { id } = fake.addRun({ jobs, createdAt: 1000 });
    for (const { name } of jobs) fake.addArtifact(id, name, {});
    for (const _ of jobs) fake.addRun({ workflow: 'e2e-tests.yml' });
    expect(await github.runs.jobs(id)).toMatchObject(jobs.map(({ status }) => ({ status })));
    expect(await github.artifacts.list(id)).toHaveLength(250);
    expect(await github.artifacts.named('job 7')).toMatchObject([{ run: { id, fork: false } }]);
    expect(await github.runs.list({ createdSince: 5000 })).toHaveLength(250);
    expect(await github.runs.list({ workflow: 'e2e-tests.yml', limit: 120 })).toHaveLength(120);
    expect(fake.requestsTo('actions/list-workflow-runs')).toHaveLength(2);
    expect([await github.runs.cancel(id), await github.runs.cancel(id, { force: true })]).toEqual([true, false]);
  });

  test('a list without `total_count` is read, and every page gets the same checks', async () => {
    const { fake, github } = await start();
    const link = `<${fake.url}/repos/${fake.repo}/actions/runs/1/jobs?page=2>; rel="next"`;
    const page = (headers) => () => ({ body: { jobs: [{ status: 'queued' }] }, headers });
    const id = 'actions/list-jobs-for-workflow-run';
    fake.intercept(id, page({ link }));
    fake.intercept(id, () => ({ raw: '<html>' }));
    fake.intercept(id, page());
    expect(await github.runs.jobs(1)).toHaveLength(2);
    fake.intercept(id, page({ link }));
    fake.fail(id, { status: 403, message: 'Forbidden' });
    await expect(github.runs.jobs(1)).rejects.toThrow('needs the permission `actions: read`');
  });

  test('new comments are not spaced out', async () => {
    const { fake, github } = await start();
    fake.addPull();
    await github.comments.create(1, 'first');
    const before = Date.now();
    for (let count = 0; count < 5; count++) await github.comments.create(1, 'x');
    expect(Date.now() - before).toBeLessThan(4000);
  });

  test('roles and teams', async () => {
    const { fake, github } = await start();
    Object.assign(fake.permissions, { keeper: 'maintain', sorter: 'triage' });
    fake.teams['acme/gpu'] = ['reviewer'];
    const logins = ['maintainer', 'keeper', 'sorter', 'visitor'];
    expect(await Promise.all(logins.map((login) => github.people.mayWrite(login)))).toEqual([true, true, false, false]);
    expect(await github.people.teamMembers('acme', 'gpu')).toBeUndefined();
    expect(await connect(fake, TOKENS.app).people.teamMembers('acme', 'gpu')).toEqual(['reviewer']);
  });

  test('an artifact is unpacked only within its limit and its folder', async () => {
    const { fake, github } = await start();
    const { id } = fake.addRun();
    const download = async (files, options, fields) => {
      fake.addArtifact(id, 'a', files, fields);
      return github.artifacts.download((await github.artifacts.list(id, 'a'))[0], options);
    };
    const files = { 'small.json': '{}', 'job.log': '0'.repeat(3 * 2 ** 20) };
    const wanted = (file) => file.endsWith('.json');
    expect([...(await download(files, { limit: 2 ** 20, wanted })).keys()]).toEqual(['small.json']);
    await expect(download(files, { limit: 2 ** 20 })).rejects.toThrow('larger than the limit of 1 MiB');
    await expect(download({ '../out': 'x' })).rejects.toThrow('outside its folder');
    await expect(download({}, {}, { zip: Buffer.from('no zip') })).rejects.toThrow('is not a zip file');
    await expect(download({}, {}, { expired: true })).rejects.toThrow('has expired');
  });
});

describe('faults', () => {
  test('a 403 names the permission, over REST and GraphQL', async () => {
    const { fake, github } = await start();
    fake.addPull();
    fake.tokens[TOKENS.actions].permissions = { 'pull-requests': 'read' };
    const pull = await github.pulls.get(1);
    await expect(github.comments.create(1, 'x')).rejects.toThrow('needs the permission `pull-requests: write`');
    await expect(github.pulls.markReady(pull)).rejects.toThrow('needs the permission `pull-requests: write`');
    await expect(github.runs.cancel(1)).rejects.toThrow('needs the permission `actions: write`');
    await expect(connect(fake, 'stale').pulls.get(1)).rejects.toThrow('the token is wrong or has expired');
  });

  test.concurrent.each(['primary', 'secondary'])(
    'the %s rate limit is waited out with one more request',
    async (kind) => {
      const { fake, github } = await start();
      fake.addPull();
      fake.intercept('issues/create-comment', (request, proceed) => {
        fake.limitRate(1, kind);
        return fake.interceptors.at(-1).handle(request, proceed);
      });
      await github.comments.create(1, 'x');
      expect([fake.requests.length, fake.comments.length]).toEqual([2, 1]);
      expect(github.logged).toEqual([expect.stringContaining('waiting')]);
    },
  );

  test.concurrent('a rate limit in any words is waited for three times, and is then a service error', async () => {
    const { fake, github } = await start();
    fake.fail('*', { status: 429, message: 'Too Many Requests', headers: { 'retry-after': 1 }, times: Infinity });
    const error = await github.runs.get(1).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ServiceError);
    expect(error.message).toContain('rate limit stops GET /repos/acme/bench/actions/runs/1; try again in 1 second');
    expect([fake.requests.length, github.logged.length]).toEqual([4, 3]);
  });

  test.concurrent('a dispatch that meets an outage after a rate limit is not sent a third time', async () => {
    const { fake, github } = await start();
    fake.fail('*', { status: 403, headers: { 'retry-after': 1 } });
    fake.fail('*', { times: Infinity });
    await expect(github.runs.dispatch('e2e-tests.yml', 'main', {})).rejects.toThrow(UnconfirmedRequest);
    expect(fake.requests).toHaveLength(2);
  });

  test('a 4xx is not retried', async () => {
    const { fake, github } = await start();
    fake.fail('*', { status: 409 });
    expect([await github.runs.cancel(1), fake.requests.length]).toEqual([false, 1]);
  });

  test('a long rate limit is reported at once', async () => {
    const { fake, github } = await start();
    fake.limitRate(3000, 'secondary');
    await expect(github.runs.get(1)).rejects.toThrow('try again in 3,000 seconds');
  });

  test.concurrent('a reading outlasts a silence, a broken connection and a reply that is cut short', async () => {
    const fake = await startGitHub();
    fake.addPull();
    await connect(fake).pulls.get(1);
    fake.intercept('pulls/get', () => new Promise(() => {}));
    fake.fail('pulls/get', { drop: true });
    fake.intercept('pulls/get', () => ({ raw: '{"number":' }));
    expect(await connect(fake, undefined, { deadlineMs: 2500 }).pulls.get(1)).toMatchObject({ number: 1 });
  });

  test.concurrent('a lasting outage is a service error', async () => {
    const { fake, github } = await start();
    fake.fail('*', { times: Infinity });
    await expect(github.pulls.get(1)).rejects.toThrow(ServiceError);
    expect(fake.requests).toHaveLength(4);
  });

  test.each([{ status: 502 }, { drop: true }])('a dispatch and a new comment are sent once, with %j', async (fault) => {
    const { fake, github } = await start();
    fake.addPull();
    fake.fail('*', { ...fault, accepted: true, times: 2 });
    await expect(github.runs.dispatch('e2e-tests.yml', 'main', {})).rejects.toThrow(UnconfirmedRequest);
    await expect(github.comments.create(1, 'x')).rejects.toThrow(UnconfirmedRequest);
    expect([fake.runs.length, fake.comments.length]).toEqual([1, 1]);
  });

  test('a new pull request and a repository_dispatch are sent once', async () => {
    const { fake, github } = await start();
    fake.fail('*', { times: Infinity });
    const fields = { title: 'x', body: '', head: 'a', base: 'main' };
    await expect(github.pulls.create(fields)).rejects.toThrow(UnconfirmedRequest);
    await expect(github.runs.sendEvent('ingest', {})).rejects.toThrow(UnconfirmedRequest);
    expect(fake.requests).toHaveLength(2);
  });

  test('a reply above the size limit is refused', async () => {
    const { fake, github } = await start();
    fake.intercept('pulls/get', () => ({ raw: Buffer.alloc(33 * 2 ** 20, ' ') }));
    await expect(github.pulls.get(1)).rejects.toThrow('larger than the limit of 32 MiB');
    expect(fake.requests).toHaveLength(1);
  });
});

test('the fake objects to what GitHub does not describe', async () => {
  const { fake, github } = await start();
  const { id } = fake.addComment(fake.addPull().number, 'reviewer', 'x');
  await expect(github.comments.react(id, 'wave')).rejects.toThrow('allowed values');
  await expect(github.pulls.update(1, { tittle: 'x' })).rejects.toThrow('unknown field tittle');
  fake.routes['pulls/get'] = ['pull-requests: read', () => ({ body: { number: 'one' } })];
  await expect(github.pulls.get(1)).rejects.toThrow('must be integer');
  expect(() => fake.stop()).toThrow('tittle');
});

test("every GraphQL request fits GitHub's schema", async () => {
  const { validate } = await import('@octokit/graphql-schema');
  const fake = await startGitHub();
  const github = connect(fake);
  await github.people.viewer();
  await github.pulls.markReady(await github.pulls.get(fake.addPull().number));
  const sources = new Repo(ROOT).git('grep', '-c', 'client.graphql', '--', 'src').split('\n');
  expect(fake.queries.size).toBe(sources.reduce((sum, line) => sum + Number(line.split(':')[1]), 0));
  expect([...fake.queries].flatMap((query) => validate(query))).toEqual([]);
  expect(validate('query { viewer { logon } }')).toHaveLength(1);
});
