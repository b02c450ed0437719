import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { parseNodes } from '../../src/cluster/capacity/nodes.ts';
import { clusterIn } from '../../src/init/starter.ts';
import { elements } from '../docs/pages.ts';
import { describeWith } from '../support/needs.ts';
import { pathWithLlama } from '../support/own-engine.ts';
import { MASTER, RUNNERS, SETTINGS, smallRepo } from '../support/projects.ts';
import { Repo } from '../support/repo.ts';
import { SLURM, startSlurm } from '../support/slurm.ts';

const TUTORIAL = 'docs/first-sweep.md';
const blocks = (language) => elements(TUTORIAL, 'code').flatMap(({ lang, text }) => (lang === language ? text : []));
const faults = (repo) =>
  repo
    .run(['check', '--all', '--format', 'json'])
    .json()
    .diagnostics.filter(({ severity }) => severity !== 'notice');
const init = (repo, env) => repo.run(['init', '--uses', 'acme/sweepgate@v1', '--format', 'json'], env).json();

function empty() {
  const repo = new Repo();
  repo.git('init', '-q');
  return repo;
}

test('without Slurm, the starter passes the check before and after the first commit, and plans no eval', () => {
  const repo = empty();
  const { steps } = init(repo);
  expect(steps.join('\n')).toMatch(/labels: sweep-enabled, [^]*secrets that you need: HF_TOKEN/);
  expect(steps.join('\n')).not.toMatch(/agentx|evals|INGEST|TELEMETRY|APP_PRIVATE/);
  expect([faults(repo), parse(repo.read(SETTINGS)).launch.driver]).toEqual([[], 'process']);
  expect(repo.run(['plan', '--format', 'json']).json().jobs).toHaveLength(2);
  repo.commit();
  expect(faults(repo)).toEqual([]);

  repo.replace(MASTER, 'isl: 1024', 'isl: 8192').replace(MASTER, /^ {2}serve:\n( {4}.*\n)+/m, '');
  const kinds = () =>
    repo
      .run(['plan', '--matrix', 'full-sweep', '--format', 'json'])
      .json()
      .jobs.map(({ kind }) => kind);
  expect(kinds()).not.toContain('eval');
  repo.replace(SETTINGS, 'enabled: false', 'enabled: true');
  expect(kinds()).toContain('eval');
});

test('a project with configs gets no starter, and the labels that its configs have a use for', () => {
  const repo = smallRepo();
  const { files, steps } = init(repo);
  expect(files.map(({ file }) => file).filter((file) => !file.startsWith('.github/'))).toEqual([SETTINGS]);
  expect(steps.join()).toContain('all-evals, evals-only, agentx-fast');
});

test.each([
  [
    ['a|idle|(null)||cpu*|up|infinite|1-infinite', 'b|idle|gpu:4||gpu|up|1:00:00|1-infinite'],
    { id: 'gpu', maxMinutes: 60, gpus: { gres: 'gpu:{gpus}', perNode: 4 } },
  ],
  [
    ['a|idle|gpu:a100:4||x*', 'b|idle|gpu:H100-sxm:8(S:0-1)||x*', 'c|mix|gpu:H100-sxm:8(S:0-1)||x*'],
    { id: 'h100sxm', gpus: { gres: 'gpu:H100-sxm:{gpus}', perNode: 8 } },
  ],
  [['a|idle|gpu:8||old*|down', 'b|idle|(null)||cpu|up'], { partition: 'cpu', gpus: undefined }],
])('the cluster of %j', (lines, expected) => {
  expect(clusterIn(parseNodes(lines.join('\n')))).toMatchObject(expected);
});

describeWith([...SLURM, 'llama-server'], 'the tutorial on Slurm', () => {
  let slurm;
  beforeAll(async () => void (slurm = await startSlurm()));
  afterAll(() => slurm.stop());

  test('five commands lead from an empty folder to a comparison of real figures', () => {
    const [first, ...others] = blocks('sh').flatMap((text) => text.split('\n'));
    expect([first, others.length]).toEqual(['git init', 4]);
    const repo = empty();
    const results = others.map((line) => repo.run(line.split(' ').slice(1), { ...slurm.env, PATH: pathWithLlama() }));
    expect(results.map(({ status, stderr }) => (status === 0 ? 0 : stderr))).toEqual([0, 0, 0, 0]);
    expect(slurm.jobs('all').map(({ state }) => state)).toEqual(['COMPLETED', 'COMPLETED']);
    expect(parse(repo.read(MASTER))['tiny-llama']).toMatchObject(parse(blocks('yaml')[0]));

    const shape = (text) => text.replace(/[\d,.]+ \([-+][\d.]+%\)/g, 'figure').replace(/ +/g, ' ');
    expect(shape(results[3].stdout)).toContain(shape(blocks('text')[0]));
    const { points } = repo.run(['compare', '--plan', 'plan.json', '--baseline', 'none', '--format', 'json']).json();
    // With one slot, a request waits for three others.
    expect(points.at(-1).reference.changes.ttft).toBeLessThan(0);
  });

  test("`init` describes the cluster, and the tutorial's configs to copy pass the check there", () => {
    const repo = empty();
    init(repo, slurm.env);
    expect(parse(repo.read(RUNNERS)).clusters).toEqual({
      h100: { 'gpus-per-node': 8, slurm: { partition: 'main', gres: 'gpu:h100:{gpus}', exclusive: true } },
    });
    expect([faults(repo), parse(repo.read(SETTINGS)).launch.driver]).toEqual([[], 'slurm']);
    const [, vllm, sglang, runtime] = blocks('yaml');
    repo.replace(SETTINGS, 'launch:\n', `launch:\n${runtime.replace(/^/gm, '  ')}\n`);
    for (const config of [vllm, sglang]) {
      expect(faults(repo.write(MASTER, config))).toEqual([]);
      expect(`${config}\n${runtime}`.split('\n').length).toBeLessThanOrEqual(25);
    }
  });
});
