import { expect, test } from '@jest/globals';
import { presetSettings } from '../../../src/project/settings/read.ts';
import { DAY_MS, dueStep } from '../../../src/pull-requests/refresh/steps.ts';

// The refresh action's tests cover the usual ways through. These are the turns that take time or a race to reach.

const settings = presetSettings('default');
const MINUTE = 60_000;
const sent = (commit, kind, at = 0) => ({ commit, sentAt: at, ...(kind && { run: 7, result: { at, kind } }) });
const due = ({ smokes = [], link, ending, finished, ...facts }) => {
  const state = { now: 0, open: true, draft: true, labels: [], head: 'a', activeRuns: [], ...facts };
  return dueStep({ ...state, progress: { smokes, link, ending, finished } }, settings);
};
const failed = (commit, id, en = id) => ({
  ...sent(commit),
  result: { at: 0, kind: 'unknown', cause: { id, summary: { en, zh: en } } },
});
const linked = { smokes: [sent('a', 'passed')], link: { commit: 'l' } };
const ending = { at: 0, reason: 'blocked' };

test.each([
  ['a run that is not listed yet is waited for', { smokes: [sent('a')], now: 9 * MINUTE }, { why: 'running' }],
  [
    'a dispatch that never became a run is sent again',
    { smokes: [sent('a')], now: 11 * MINUTE },
    { take: 'dispatch', again: true },
  ],
  ['a repair is waited for', { smokes: [sent('a', 'workload')], now: 6 * DAY_MS }, { why: 'needs-repair' }],
  ['but not for ever', { smokes: [sent('a', 'workload')], now: 8 * DAY_MS }, { take: 'end', reason: 'stuck' }],
  [
    'a late repair still counts',
    { smokes: [sent('a', 'workload')], head: 'b', now: 8 * DAY_MS },
    { take: 'dispatch', commit: 'b' },
  ],
  [
    'deferrals run out too',
    { smokes: [sent('a', 'deferred'), sent('a', 'deferred', 8 * DAY_MS)], now: 8 * DAY_MS },
    { reason: 'stuck' },
  ],
  [
    'a sixth repair gets no run',
    { smokes: ['0', '1', '2', '3', '4', '5'].map((commit) => sent(commit, 'passed')) },
    { reason: 'exhausted' },
  ],
  [
    'a cancelled run does not repeat one that a push superseded',
    { smokes: [failed('0', 'cancelled'), failed('a', 'cancelled')] },
    { why: 'needs-repair' },
  ],
  [
    'two different faults in the config are not the same failure',
    { smokes: [failed('0', 'unplannable', 'bad tp'), failed('a', 'unplannable', 'bad ep')] },
    { why: 'needs-repair' },
  ],
  [
    'the same fault in the config is',
    { smokes: [failed('0', 'unplannable', 'bad tp'), failed('a', 'unplannable', 'bad tp')] },
    { take: 'end', reason: 'repeated' },
  ],
  ['a commit after the pass gets its own smoke run', { ...linked, head: 'b' }, { take: 'dispatch', commit: 'b' }],
  ['a link that was not pushed is made again', linked, { take: 'link', commit: 'a' }],
  [
    'a cancellation is forced after a while',
    { ending, activeRuns: [7], now: 11 * MINUTE },
    { take: 'cancel', force: true },
  ],
  ['a hand-off stops an ending', { ending, labels: ['refresh-hand-off'] }, { why: 'handed-off' }],
  [
    "someone's primary label gets no second one",
    { smokes: [sent('a', 'passed')], labels: ['sweep-enabled'] },
    { why: 'handed-off' },
  ],
  ['a pull request that a person closed keeps its branch', { smokes: [sent('a')], open: false }, { why: 'finished' }],
  ['one that is reopened is left open', { ending, finished: true }, { why: 'finished' }],
])('%s', (_, facts, step) => {
  expect(due(facts)).toMatchObject(step);
});

test('labels count in any case, as on GitHub', () => {
  for (const label of ['Refresh-Hand-Off', 'FULL-SWEEP-ENABLED'])
    expect(due({ labels: [label] })).toMatchObject({ why: 'handed-off' });
});
