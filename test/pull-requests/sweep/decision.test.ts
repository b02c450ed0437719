import { describe, expect, test } from '@jest/globals';
import { labelConflicts, policyOf } from '../../../src/plan/policy.ts';
import { presetSettings } from '../../../src/project/settings/read.ts';
import { decide } from '../../../src/pull-requests/sweep/decision.ts';

const settings = presetSettings('default');
const BOTH = [false, true];

function combinations(choices) {
  return Object.entries(choices).reduce(
    (made, [name, values]) => made.flatMap((partial) => values.map((value) => ({ ...partial, [name]: value }))),
    [{}],
  );
}

const verdictOf = (facts) => Object.values(decide(facts)).join(' ');

describe('a pull request', () => {
  const names = Object.keys({ ...settings.labels.primary, ...settings.labels.modifiers, bug: {} });
  const labelSets = [[], ...names.flatMap((first, index) => names.slice(index).map((second) => [first, second]))];
  const primaries = (labels) => new Set(labels.filter((label) => label.includes('sweep'))).size;
  const cases = combinations({
    labels: labelSets,
    cause: ['commits', 'primary-added', 'primary-removed', 'modifier', 'other-label', 'approval', 'other'],
    earlier: [undefined, ...combinations({ state: ['running', 'passed', 'ended'], same: BOTH, byLabel: BOTH })],
    reuse: ['none', 'holds', 'broken'],
    ...Object.fromEntries(['skippedAsDraft', 'fork', 'skipAsked', 'outdated', 'faulty'].map((name) => [name, BOTH])),
  });

  // The manual's table, row by row: the first that matches wins.
  const TABLE = [
    ['cancel no-label', (is) => !primaries(is.labels) && is.cause === 'primary-removed'],
    [
      'cancel no-label',
      (is) => !primaries(is.labels) && is.earlier?.state === 'running' && is.earlier.byLabel && is.cause !== 'approval',
    ],
    ['nothing outdated', (is) => is.outdated],
    ['sweep', (is) => is.cause === 'approval' && !is.faulty && primaries(is.labels) < 2],
    ['check-only check-failed', (is) => is.cause === 'approval'],
    [
      'nothing same-sweep',
      (is) =>
        is.earlier?.same && is.earlier.state !== 'ended' && !(is.cause === 'primary-added' && primaries(is.labels)),
    ],
    ['nothing other-label', (is) => is.earlier?.same && ['modifier', 'other-label'].includes(is.cause)],
    ['check-only check-failed', (is) => is.faulty || primaries(is.labels) > 1],
    ['check-only fork', (is) => is.fork],
    ['check-only no-label', (is) => !primaries(is.labels)],
    ['check-only draft', (is) => is.skippedAsDraft],
    ['check-only skip-sweep', (is) => is.skipAsked],
    ['nothing other-label', (is) => is.cause === 'other-label'],
    ['reuse', (is) => is.cause === 'commits' && is.reuse === 'holds'],
    ['sweep', () => true],
  ];

  test('is decided by the table, for every combination of event, labels, draft, fork and earlier sweep', () => {
    const read = new Map(
      labelSets.map((labels) => [labels, [policyOf(labels, settings).label, labelConflicts(labels, settings, '')]]),
    );
    const used = new Set();
    const wrong = cases.filter((is) => {
      const [label, conflicts] = read.get(is.labels);
      const row = TABLE.find(([, matches]) => matches(is));
      used.add(row);
      const checkPassed = !is.faulty && conflicts.length === 0;
      return verdictOf({ ...is, event: 'pull-request', hasPrimaryLabel: label !== undefined, checkPassed }) !== row[0];
    });
    expect(wrong.slice(0, 3)).toEqual([]);
    expect(used.size).toBe(TABLE.length);
  });

  test('that is closed has its sweep cancelled', () => {
    expect(verdictOf({ event: 'closed' })).toBe('cancel closed');
  });
});

test.each([
  ['none', true, 'sweep'],
  ['none', false, 'nothing merge-sweeps-off'],
  ['holds', true, 'reuse'],
  ['holds', false, 'reuse'],
  ['broken', true, 'refuse reuse-broken'],
  ['broken', false, 'refuse reuse-broken'],
])('a push with reuse %s and sweeps allowed %s: %s', (reuse, sweepsAllowed, verdict) => {
  expect(verdictOf({ event: 'push', hasJobs: true, reuse, sweepsAllowed })).toBe(verdict);
  expect(verdictOf({ event: 'push', hasJobs: false, reuse, sweepsAllowed })).toBe('nothing no-jobs');
});
