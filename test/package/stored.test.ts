// The files under fixtures/stored are as a release wrote them. Add folders for new versions, and never edit one.
import { expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';

import path from 'node:path';
import { LAUNCH_RECORD_VERSION, storedLaunchValidator } from '../../src/cluster/run/launch-record.schema.ts';
import { readVersioned } from '../../src/core/json.ts';
import { listingValidator, signaturesValidator } from '../../src/pull-requests/comment/approvals.schema.ts';
import { dataOf, sectionsOf } from '../../src/pull-requests/comment/body.ts';
import { runsIn } from '../../src/pull-requests/comment/run-sections.ts';
import { readCandidate } from '../../src/pull-requests/refresh/candidate.ts';
import { progressValidator } from '../../src/pull-requests/refresh/progress.schema.ts';
import { FROZEN_VERSION, frozenValidator } from '../../src/results/baseline/frozen.schema.ts';
import { readSummary } from '../../src/results/report/summary.ts';
import { SETTINGS, smallRepo } from '../support/projects.ts';
import { Repo, ROOT } from '../support/repo.ts';

const stored = (name) => path.join(ROOT, 'test/fixtures/stored/v1', name);
const bytes = (name) => readFileSync(stored(name));

test('a stored plan and its outcomes are reported whole', () => {
  const { status, stdout } = new Repo().run(['report', '--plan', stored('plan.json'), '--results', stored('results')]);
  expect(status).toBe(0);
  expect(stdout).toContain('7 jobs: 7 passed. Results for 7 of 7 points.');
});

test('the bundled validator adds nothing to the rows of a stored plan', async () => {
  const { default: validate } = await import('../../build/plan/plan.schema.ts.planValidator.cjs');
  const [plan, original] = [0, 1].map(() => JSON.parse(bytes('plan.json')));
  expect([validate(plan), validate.errors]).toEqual([true, null]);
  expect(plan.jobs).toEqual(original.jobs);
});

test('stored settings keep their effect', () => {
  const repo = smallRepo({ [SETTINGS]: bytes('sweepgate.yaml') }).addEntry('small-h100');
  expect(repo.run(['plan', '--label', 'quick', '--format', 'json']).json()).toMatchObject({
    policy: { trim: true },
    settings: {
      cost: { 'budget-gpu-hours': 500 },
      launch: { command: ['bash', 'launch.sh'] },
      clusters: { 'h100-east': { driver: 'slurm' } },
    },
  });
});

test("a stored comment gives back every section's data", () => {
  const sections = sectionsOf(bytes('comment.md').toString());
  expect(runsIn(sections.sweep)).toMatchObject([{ runId: 11, state: 'passed' }]);
  expect(dataOf(sections.reuse, listingValidator)).toEqual({ gaps: '0123', after: 5 });
  expect(dataOf(sections['sign-off'], signaturesValidator)).toMatchObject([{ comment: 5 }]);
  expect(dataOf(sections.refresh, progressValidator)).toMatchObject({ smokes: [{ run: 12 }] });
});

test('a stored report, baseline, launch record and refresh candidate open', () => {
  expect(readSummary('', bytes('report.json')).verdict).toBe('passed');
  expect(readVersioned('', bytes('baseline.json'), frozenValidator, FROZEN_VERSION).reference).toBe('run:11,12');
  expect(readVersioned('', bytes('claim.json'), storedLaunchValidator, LAUNCH_RECORD_VERSION).slurmJobId).toBe('17');
  expect(
    readCandidate(bytes('refresh-description.md').toString(), 'sweepgate/refresh/small-h100-v2-828ef85a').image,
  ).toBe('acme/engine:v2');
});

test.each([
  ['plan.json', '{ "version": 2 }', ['report', '--plan', 'plan.json'], 'format version 2'],
  [SETTINGS, 'version: 2\n', ['plan'], '`version` must be at most 1'],
])('a %s of a later version is refused as such', (file, text, args, words) => {
  expect(smallRepo().write(file, text).run(args)).toMatchObject({ status: 1, stderr: expect.stringContaining(words) });
});

test('a plan opens whole with a field added to any of its records, as a later release may write it', () => {
  const plan = JSON.parse(bytes('plan.json'));
  const { settings, runners, jobs } = plan;
  const rows = jobs.flatMap(({ row }) => [row, row.prefill, row.router]);
  const groups = [
    settings.launch,
    settings.results,
    settings.results.plausibility,
    settings.labels.primary['sweep-enabled'],
  ];
  const records = [
    plan,
    plan.policy,
    ...plan.entries,
    ...jobs,
    ...rows,
    settings,
    ...groups,
    runners,
    ...Object.values(runners.clusters),
  ];
  for (const record of records.filter(Boolean)) record['added-later'] = { seconds: 5 };
  const repo = new Repo().write('plan.json', JSON.stringify(plan));
  const { stdout } = repo.run(['report', '--plan', 'plan.json', '--results', stored('results')]);
  expect(stdout).toContain('7 jobs: 7 passed. Results for 7 of 7 points.');
});
