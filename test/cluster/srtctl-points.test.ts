// What the srtctl driver's settings add to a point, and what is refused before a job starts.
import { expect, test } from '@jest/globals';
import { driverOf } from '../../src/cluster/drivers/table.ts';
import { Bench } from './support/bench.ts';

const KEY = 'toy-fp8-local-disagg';

function committedBench() {
  const srtctl = { repository: 'srt-slurm', revision: 'a'.repeat(40), prepare: ['sh', 'prepare.sh'] };
  const bench = new Bench({ use: { driver: 'srtctl', srtctl } });
  bench.repo.write('prepare.sh', 'true\n').commit('Use srtctl');
  return bench;
}
const setArgs = (bench, args) =>
  bench.edit('configs/sweepgate.yaml', ({ clusters }) => (clusters.local.srtctl.args = args));
const check = ({ repo }) => {
  const { stdout, stderr } = repo.run(['check', '--base', 'HEAD']);
  return stdout + stderr;
};

test("a config's own revision changes its points, and no others", () => {
  const bench = committedBench();
  const before = bench.plan('full-sweep').jobs;
  bench.edit('configs/example-master.yaml', (configs) => (configs[KEY]['srt-revision'] = 'b'.repeat(40)));
  const changed = bench.plan('full-sweep').jobs.filter(({ id }) => !before.some((job) => job.id === id));
  expect(new Set(changed.map(({ config }) => config))).toEqual(new Set([KEY]));
  expect(check(bench)).toMatch(/changelog\/missing/);
  bench.edit('configs/example-master.yaml', (configs) => (configs[KEY]['srt-revision'] = 'main'));
  expect(check(bench)).toMatch(/full commit id/i);
});

test('the hook and the further arguments are shared by the points that use them', () => {
  const bench = committedBench();
  bench.repo.write('prepare.sh', 'false\n');
  setArgs(bench, ['--setup-script', 'a.sh']);
  expect(check(bench)).toContain('`prepare.sh` changed');
  expect(check(bench)).toContain('`launch.srtctl` changed');
  bench.repo.git('rm', '-qf', 'prepare.sh');
  expect(check(bench)).toContain('needs prepare.sh, which does not exist');
});

test.each(['-f', '--file=other.yaml', '--mock'])('%s is refused as a further argument', (argument) => {
  expect(check(setArgs(committedBench(), [argument]))).toContain('other than --file');
});

test('a runtime other than enroot is refused', () => {
  const assignment = { job: { config: KEY, row: { framework: 'toy' } }, target: { runtime: 'docker' } };
  expect(() => driverOf({ driver: 'srtctl' }).launch(assignment, {}, {})).toThrow(
    'only with enroot, but `runtime` is `docker`',
  );
});
