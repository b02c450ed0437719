// Which passed jobs a second `run` starts again.
import { expect, test } from '@jest/globals';
import { Bench, ONE } from './support/bench.ts';

const [MASTER, RUNNERS] = ['configs/example-master.yaml', 'configs/runners.yaml'];
const TWO_CONFIGS = 'test-config --config-keys toy-fp8-local-single toy-fp8-local-disagg --no-evals --conc 2 4';

async function passed(matrix = ONE) {
  const bench = new Bench({
    script: 'echo "${IS_MULTINODE:-single}" >>"$MARKS/started"; succeed',
    launch: { command: ['sh', '-e', 'launch.sh', '--site=site.env'] },
    settings: { 'reuse-paths': ['/lib/'] },
  });
  bench.repo.write('flags.txt', 'a').write('site.env', 'a').write('lib/a.py', 'a').write('.gitignore', '*.pyc\n');
  bench.edit(MASTER, (configs) => (configs['toy-fp8-local-single'].files = ['flags.txt'])).plan(matrix);
  expect((await bench.run()).status).toBe(0);
  return bench.setMark('started');
}

async function startedAgain(bench) {
  expect((await bench.setMark('started').run()).status).toBe(0);
  return bench.lines('started');
}

const inCluster = (facts) => (bench) =>
  bench.edit(RUNNERS, ({ clusters }) => Object.assign(clusters.local, facts)).plan();

test.each([
  ['its launcher', ({ repo }) => repo.append('launch.sh', 'true\n'), 1],
  ['another file of its command', ({ repo }) => repo.write('site.env', 'b'), 1],
  ['a file of `reuse-paths`', ({ repo }) => repo.write('lib/b.py', 'b'), 1],
  ["its cluster's variables", (bench) => inCluster({ env: { MARKS: bench.marks, A: 'b' } })(bench), 1],
  ["its cluster's Slurm options", inCluster({ slurm: { 'cpus-per-task': 4 } }), 1],
  ['the nodes to avoid', inCluster({ slurm: { exclude: ['bad-1'] } }), 0],
  ['files that no job reads', ({ repo }) => repo.write('notes.md', 'b').write('lib/a.pyc', 'b'), 0],
  ['the commit alone', ({ repo }) => repo.commit(), 0],
])('after a change to %s, a passed job runs again as often as it must', async (_, change, times) => {
  const bench = await passed();
  change(bench);
  expect([(await startedAgain(bench)).length, await startedAgain(bench)]).toEqual([times, []]);
});

test("a config's own file reruns its jobs and no others, even from the old plan", async () => {
  const bench = await passed(TWO_CONFIGS);
  expect(new Set(bench.jobs.map(({ config }) => config)).size).toBe(2);
  bench.repo.write('flags.txt', 'b');
  expect(new Set(await startedAgain(bench))).toEqual(new Set(['single']));
  bench.repo.remove('flags.txt');
  expect((await bench.run()).stderr).toContain('names the file flags.txt');
});

test('an outcome without a digest is current', async () => {
  const bench = await passed();
  const { pointDigest, ...older } = JSON.parse(bench.result('outcome.json'));
  expect(pointDigest).toMatch(/^[\da-f]{64}$/);
  bench.repo.write(`.sweepgate/results/${older.id}/outcome.json`, JSON.stringify(older)).write('flags.txt', 'b');
  expect(await startedAgain(bench)).toEqual([]);
});

test('a job is told of its patches, the report marks its results, and bump asks about them', async () => {
  const patches = ['a b.patch', 'c.patch'].map((file) => ({ file, upstream: 'https://example.com/engine/pull/9' }));
  const bench = new Bench({
    script: 'echo "$SWEEPGATE_PATCHES" | while read -r file; do cat "$file"; done >"$MARKS/told"; succeed',
  });
  bench.repo.write('a b.patch', 'one\n').write('c.patch', 'two\n');
  await bench
    .edit(MASTER, (configs) => (configs['toy-fp8-local-single'].patches = patches))
    .plan()
    .run();
  expect(bench.lines('told')).toEqual(['one', 'two']);

  const report = (...flags) => bench.repo.run(['report', '--plan', 'plan.json', ...flags]);
  const { jobs, comment } = report('--format', 'json').json();
  expect(jobs[0].patches).toEqual(patches);
  expect(comment).toMatchObject({
    en: expect.stringMatching(/Patched.*`a b.patch`.*example.com\/engine\/pull\/9/s),
    zh: expect.stringContaining('已打补丁'),
    tables: expect.stringContaining('`toy-fp8-local-single` **Patched'),
  });
  expect(report('--format', 'html').stdout).toMatch(/<h2>toy-fp8-local-single .*Patched.*<\/h2>/);

  const { stderr } = bench.repo.run(['bump', 'toy-fp8-local-single', '--image', 'example.com/toy/engine:v2.0.0']);
  expect(stderr).toMatch(/is the patch `a b.patch` still needed with `\S+v2.0.0`.*c.patch/s);
});
