// Plays the manual's two pull request examples with the real actions, against the stand-in for GitHub.
import { expect, test } from '@jest/globals';
import { followUp, openSite, say, swept } from '../pull-requests/support/review.ts';
import { tableRows } from './pages.ts';

const MASTER = 'configs/example-master.yaml';
const LABEL = 'full-sweep-enabled';

test('the decisions on one pull request', async () => {
  const site = await openSite();
  site.propose();
  const decisions = [];
  const play = async (...event) => {
    const run = site.event(...event);
    const { stdout, status } = await site.plan(run);
    decisions.push(`\`${/(?<=Decision: )[\w-]+|no sweep starts/.exec(stdout)[0]}\``);
    return { run, status };
  };
  const push = (file, from, to) => {
    site.push((repo) => repo.replace(file, from, to));
    return play('synchronize');
  };

  await play('opened');
  const first = await play('labeled', LABEL);
  await push('perf-changelog.yaml', /XXX\n$/, 'https://github.com/acme/bench/pull/1\n');
  expect((await push(MASTER, 'conc-end: 16', 'conc-end: many')).status).toBe(1);
  expect(first.run.conclusion).not.toBe('cancelled');
  const second = await push(MASTER, 'conc-end: many', 'conc-end: 32');
  expect(first.run.conclusion).toBe('cancelled');
  await play('unlabeled', LABEL);
  expect(second.run.conclusion).toBe('cancelled');
  expect(decisions).toEqual(tableRows('docs/pull-requests.md', 'Decision in the log').map((row) => row[2]));
}, 300_000);

test('gaps in a reuse', async () => {
  const site = await openSite();
  site.propose();
  const { id } = await swept(site);
  const use = () => say(site, 'reviewer', `/use ${id}`);
  const push = (from, to) => site.push((repo) => repo.replace(MASTER, from, to));
  const steps = [
    use,
    () => push('conc-start: 4', 'conc-start: 2'),
    use,
    () => site.repo.append('examples/workload/launch.mjs', '// Changed\n').commit(),
    use,
    () => push('engine:v1.0.0', 'engine:v2.0.0'),
  ];
  const states = [];
  for (const step of steps) {
    await step();
    await followUp(site);
    states.push(site.sections().reuse.en.includes('does not hold') ? 'Does not hold' : 'Holds');
  }
  expect(states).toEqual(tableRows('docs/comment-commands.md', 'The reuse').map((row) => row[2]));
}, 300_000);
