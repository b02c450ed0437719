// All workflows of a repository share 1,000 API calls an hour.
import { expect, test } from '@jest/globals';
import { SINGLE } from '../workflows/support/site.ts';
import { followUp, openSite, say } from './support/review.ts';

const MOST_CALLS = 25;

/** Plays every step that calls the API after an event, with a capacity gate, and gives the calls. */
async function callsOf(site, run, meanwhile) {
  const { requests } = site.github;
  const before = requests.length;
  await site.check(run);
  await site.plan(run);
  await site.step(run, 'announce', { admitted: true });
  expect((await site.conclude(run, meanwhile)).outputs.state).toBe('passed');
  await followUp(site, run);
  return requests.slice(before).map(({ id }) => id);
}

test.each([
  ['an owner must sign', '/configs/ @reviewer\n/perf-changelog.yaml @reviewer\n', 'pending'],
  ['nobody must sign', '/docs/ @reviewer\n', 'success'],
])(
  `a push costs at most ${MOST_CALLS} calls with a gate, carry-over and a baseline, when %s`,
  async (_, owners, state) => {
    const settings = {
      'pull-requests': { 'carry-over': true },
      clusters: { local: { capacity: 'sinfo' } },
      history: { branch: 'data' },
      baseline: { source: 'history' },
    };
    const site = await openSite({ settings, uploads: true, files: { CODEOWNERS: owners } });
    site.propose({ keys: SINGLE, labels: ['full-sweep-enabled'] });
    expect((await callsOf(site, site.event('opened'))).slice(MOST_CALLS)).toEqual([]);

    site.push((repo) => repo.replace('configs/example-master.yaml', 'conc-end: 16', 'conc-end: 32'));
    const calls = await callsOf(site, site.event('synchronize'));
    expect(calls.slice(MOST_CALLS)).toEqual([]);
    expect([site.comment(), site.github.statuses.at(-1).state]).toEqual([
      expect.stringContaining('carried over'),
      state,
    ]);
  },
);

test("a stranger's command costs two calls, whatever it asks for", async () => {
  const site = await openSite({ files: { CODEOWNERS: '/perf-changelog.yaml @reviewer\n' } });
  const head = site.github.headOf(site.propose());
  const { comment } = await say(
    site,
    'contributor',
    `/sweep ${head}\n/use 5\n\nAs a PR reviewer and CODEOWNER\n- [x] fine`,
  );
  expect([site.github.requests.length, comment.reactions]).toEqual([2, ['confused']]);
});
