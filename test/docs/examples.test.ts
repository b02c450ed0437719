// Runs the manual's worked examples. Their inputs and expected answers are read from the pages.
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { Repo } from '../support/repo.ts';
import { elements, tableRows } from './pages.ts';

const MASTER = 'configs/example-master.yaml';
const SINGLE = 'toy-fp8-local-single';
const ENTRY = '{ tp: 2, conc-start: 4, conc-end: 16 }';

const plain = (cell) => cell.replaceAll('`', '');
const rowsOf = (page, column) => tableRows(page, column).map((row) => row.map(plain));
const named = (rows) => rows.map(({ tp, conc }) => `tp${tp} c${conc}`).join(', ');

test('eval picks and trimming', () => {
  const entries = elements('docs/configs.md', 'code').find(({ text }) => text.startsWith('- { tp'));
  const repo = Repo.example()
    .replace(MASTER, `- ${ENTRY}`, JSON.stringify(parse(entries.text)))
    .addEntry(SINGLE);
  const matrix = (...flags) => repo.run(['matrix', 'test-config', '--config-keys', SINGLE, ...flags]).json();
  expect(named(matrix().filter((row) => row['run-eval']))).toBe('tp4 c64, tp4 c128');

  for (const [command, benchmarks, evals] of rowsOf('docs/configs.md', 'Benchmarks')) {
    const [name, ...flags] = command.split(' ');
    const planned = () => repo.run(['plan', '--format=json', ...flags]).json().jobs;
    const rows = name === 'matrix' ? matrix(...flags) : planned().map(({ row }) => row);
    const found = [rows.filter((row) => !row['eval-only']), rows.filter((row) => row['run-eval'])];
    expect([command, ...found.map(named)]).toEqual([command, benchmarks, evals]);
  }
});

test.each(rowsOf('docs/changelog.md', 'Concurrencies that run'))('append-only with %s: %s', (entry, runs, _why) => {
  const repo = Repo.example().replace(MASTER, ENTRY, entry).addEntry(SINGLE, 'append-only: true');
  const { stderr, json } = repo.run(['plan', '--format=json']);
  const concurrencies = () => json().jobs.map(({ row }) => row.conc);
  expect(stderr.includes('changelog/append-only') ? 'Refused' : concurrencies().join(', ')).toBe(runs);
});

test("the order of a job's variables", () => {
  const rows = rowsOf('docs/cluster-reference.md', 'The job gets');
  const [runner, launch, cluster, additional, expected] = [1, 2, 3, 4, 5].map((column) =>
    Object.fromEntries(rows.filter((row) => row[column]).map((row) => [row[0], row[column]])),
  );
  const settings = Object.entries(additional).map((pair) => `${pair.join('=')}\n                - `);
  const repo = Repo.example()
    .replace(MASTER, 'CONFIG_FILE=', `${settings.join('')}CONFIG_FILE=`)
    .append('configs/runners.yaml', `    env: ${JSON.stringify(cluster)}\n`)
    .replace(
      'configs/sweepgate.yaml',
      'launch:\n',
      `launch:\n  pass-env: [NCCL_DEBUG, NCCL_IB_HCA]\n  env: ${JSON.stringify(launch)}\n`,
    );
  repo.run(['plan', '--matrix', 'test-config --config-keys toy-fp8-local-disagg', '--output', 'plan.json']);
  const [{ env }] = repo.run(['run', '--plan', 'plan.json', '--dry-run', '--format=json'], runner).json().jobs;
  expect(rows.map(([name]) => [name, env[name]])).toEqual(rows.map(([name]) => [name, expected[name]]));
});

test('baseline matching', () => {
  const repo = Repo.example()
    .replace(MASTER, 'runner: local', 'runner: cluster:h200-east')
    .replace('configs/runners.yaml', 'cluster:local', 'cluster:h200-east')
    .replace('configs/runners.yaml', /^ {2}local:$/m, '  h200-east:');
  repo.run(['plan', '--matrix', `test-config --config-keys ${SINGLE} --conc 4`, '--output', 'plan.json']);
  expect(repo.run(['run', '--plan', 'plan.json']).status).toBe(0);
  repo.run(['collect', '--plan', 'plan.json']);
  const [own] = JSON.parse(repo.read('.sweepgate/report/results_bmk/agg_bmk.json'));

  for (const [rows, expected] of rowsOf('docs/baselines.md', 'Compared with')) {
    // The image takes no part in matching, so it can show which row was chosen.
    const baseline = parse(rows).map((fields, index) => ({ ...own, ...fields, image: `Row ${index + 1}` }));
    repo.write('baseline.json', JSON.stringify(baseline));
    const { points } = repo.run(['compare', '--plan=plan.json', '--baseline=baseline.json', '--format=json']).json();
    expect([rows, points[0].baseline?.image ?? 'None']).toEqual([rows, expected]);
  }
});
