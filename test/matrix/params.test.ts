import { expect, test } from '@jest/globals';
import { checked, MASTER, SETTINGS, SMALL_PROJECT, smallRepo } from '../support/projects.ts';

const ENTRY = '{ tp: 4, conc-list: [4, 16] }';
const LAUNCHER = `echo "{\\"completed\\":99,\\"num_prompts\\":99,\\"output_throughput\\":$((CONC * TP * \${PARAM_A:-\${A:-5}} * \${PARAM_B:-1})),\\"total_token_throughput\\":$((2 * CONC * TP * \${PARAM_A:-\${A:-5}} * \${PARAM_B:-1}))}" >"$RESULT_FILENAME.json"`;

/** The small project, with these entries and these lines on its first config. */
const project = (entries, fields = []) =>
  smallRepo({
    [SETTINGS]: 'launch: { command: [bash, launch.sh] }\nevals: { enabled: false }\n',
    'launch.sh': LAUNCHER,
  })
    .replace(MASTER, ENTRY, `${[entries].flat().join('\n          - ')} # Edited`)
    .replace(MASTER, 'multinode: false', ['multinode: false # Edited', ...fields].join('\n  '))
    .addEntry('small-h100');
const matrix = (repo, ...flags) => repo.run(['matrix', 'test-config', '--config-keys', 'small-h100', ...flags]);
const jobsOf = (repo, ...flags) => repo.run(['plan', '--format', 'json', '-o', 'plan.json', ...flags]).json().jobs;
const names = (repo, ...flags) => jobsOf(repo, ...flags).map(({ name }) => name.replace(/^\S+ 8k1k /, ''));
const AXES = '{ tp: 4, conc-list: [4], params: { a: [1, 2], b: [3, 6] } }';

test('axes multiply, the entry wins, and names have only what varies', () => {
  const repo = project(AXES, ['params: { a: 9, kv-dtype: fp8 }']);
  expect(names(repo)).toEqual(['tp4 a=1 b=3 c4', 'tp4 a=1 b=6 c4', 'tp4 a=2 b=3 c4', 'tp4 a=2 b=6 c4']);
  expect(matrix(repo).json()[1].params).toEqual({ a: 1, b: 6, 'kv-dtype': 'fp8' });
  expect(names(repo, '--matrix', 'full-sweep --param a=2 b=3')).toEqual(['tp4 a=2 b=3 c4']);
  expect(matrix(repo, '--param', 'a=1', 'a=2', 'b=6').json()).toHaveLength(2);
  expect(matrix(repo, '--param', 'a=7').stderr).toContain('no selected row has --param a=7');
  expect(matrix(repo, '--param', 'a').status).toBe(2);
});

test('a job gets each value as it was typed', () => {
  const typed = [
    '64',
    '0.10',
    '0.5',
    'on',
    'true',
    'False',
    '1_000',
    '007',
    '1e3',
    '-0',
    '12345678901234567890',
    '第一',
  ];
  const repo = project(`{ tp: 4, conc-list: [4], params: { my.flag: [${typed.join(', ')}, '{"a": "$(id)"}', ''] } }`);
  const { jobs } = repo.run(['run', '--dry-run', '--format', 'json']).json();
  expect(jobs.map(({ env }) => env.PARAM_MY_FLAG)).toEqual([...typed, '{"a": "$(id)"}', '']);
  expect(new Set(names(repo)).size).toBe(jobs.length);
});

test('trimming keeps every variant, and a new value is only its own points', () => {
  const repo = project('{ tp: 4, conc-list: [4, 16], params: { a: [1, 2] } }');
  expect(names(repo, '--label', 'sweep-enabled')).toEqual(['tp4 a=1 c4', 'tp4 a=2 c4']);
  repo.commit();
  repo.replace(MASTER, 'a: [1, 2]', 'a: [1, 2, 3]').addEntry('small-h100', 'append-only: true');
  expect(names(repo)).toEqual(['tp4 a=3 c4', 'tp4 a=3 c16']);
});

test('settings are in the names only where nothing else tells jobs apart', () => {
  const entry = (conc, value) => `{ tp: 4, conc-list: [${conc}], additional-settings: [SAME=1, A=${value}] }`;
  expect(names(project([entry(4, 1), entry(4, 2), '{ tp: 4, conc-list: [4] }']))).toEqual([
    'tp4 SAME=1 A=1 c4',
    'tp4 SAME=1 A=2 c4',
    'tp4 c4',
  ]);
  expect(names(project([entry(4, 1), entry(8, 2)]))).toEqual(['tp4 c4', 'tp4 c8']);
  const long = names(project([1, 2].map((end) => entry(4, 'x'.repeat(300) + end))));
  expect([new Set(long).size, long[0].length < 60]).toEqual([2, true]);

  const role = (settings) => `{ num-worker: 1, tp: 8, ep: 1, dp-attn: false, additional-settings: [${settings}] }`;
  const wide = (value) => `{ conc-list: [8], prefill: ${role('')}, decode: ${role(`MTP=${value}`)} }`;
  const repo = smallRepo().replace(
    MASTER,
    '- conc-list: [8, 32]',
    `- ${wide(1)}\n          - ${wide(3)}\n          - conc-list: [8, 32]`,
  );
  expect(names(repo, '--matrix', 'test-config --config-keys large-h100-disagg --no-evals').slice(0, 2)).toEqual([
    '1P tp8 + 1D tp8 decode.MTP=1 c8',
    '1P tp8 + 1D tp8 decode.MTP=3 c8',
  ]);
});

const serve = (command, client = 'vllm') => `serve: { command: ${JSON.stringify(command)}, client: ${client} }`;

test.each([
  ['params: { --batch: 1 }', "`--batch` can't name a parameter"],
  ['params: { a-b: 1, A_B: 2 }', 'would both be `PARAM_A_B`'],
  ['params: { a: [1, "1"] }', '`1` is listed twice'],
  ['params: { a: [] }', '`a` must not be empty'],
  ['params: { a: { b: 1 } }', 'Put JSON in single quotes'],
  ['params: { a: [[1]] }', "an item of `a` can't be a list"],
  [`params: { ${Array.from({ length: 40 }, (_, at) => `p${at}: [1, 2]`).join(', ')} }`, 'above the limit of 5,000'],
  [`params: { batch: 1 }\n  ${serve('run $PARAM_BACTH')}`, 'did you mean `PARAM_BATCH`?'],
  [serve('run "$MODEL'), "bash can't read this command"],
  [serve('run', 'vlm'), 'One of vllm, sglang, aiperf, guidellm'],
  [serve('run', '{}'), '`command` is required'],
  ['reference: small-h10', 'did you mean `small-h100`?'],
  ['reference: { tp: 2 }', 'no point of this config has `tp=2`'],
])('check refuses %s', (line, message) => {
  const { status, stdout } = project(ENTRY, [line]).run(['check']);
  expect([status, stdout]).toEqual([1, expect.stringContaining(message)]);
});

test('check follows parameters through entries', () => {
  const entry = (values, more = '') => `{ tp: 4, conc-list: [4], params: { a: [${values}] }${more} }`;
  expect(project([entry('1, 2'), entry('2, 3')]).run(['check']).stdout).toContain('config/repeated-point');
  expect(
    project([entry('1, 2'), entry('3')], [serve('run ${PARAM_B:+--b $PARAM_B}')]).run(['check']).stdout,
  ).not.toMatch(/error|warning/);
  expect(checked(project(entry(1, ', additional-settings: [PARAM_A=2]'))).errors).toEqual(['config/schema']);
  expect(checked(project(entry(1, ', additional-settings: [PATH=/x]'))).errors).toEqual(['config/schema']);
  const wide = smallRepo().replace(MASTER, 'multinode: true', `multinode: true\n  ${serve('run')}`);
  expect(wide.run(['check']).stdout).toContain('`serve` runs only single-node');
});

function compared(repo, ...flags) {
  jobsOf(repo, ...flags);
  expect(repo.run(['run', '--plan', 'plan.json']).status).toBe(0);
  const { points } = repo.run(['compare', '--plan', 'plan.json', '--baseline', 'none', '--format', 'json']).json();
  return points.map(({ reference }) => reference?.changes.total);
}

test.each([
  ['{ a: 1 }', [undefined, undefined, 100, 100]],
  ['a=1 b=3', [undefined, 100, 100, 300]],
])('with the reference %s, a point is held against the nearest one', (reference, changes) => {
  const repo = project(AXES, [`reference: ${reference}`]);
  expect(compared(repo)).toEqual(changes);
  for (const format of ['markdown', 'html'])
    expect(repo.run(['report', '--plan', 'plan.json', '--format', format]).stdout).toMatch(
      /a=2 b=3.*: \+100.0% total throughput against[^]*对照[^]*48 \(\+100.0%\)/,
    );
});

test('a reference may be a setting, or another config, which the sweep must have', () => {
  const entry = (value) => `{ tp: 4, conc-list: [4], additional-settings: [A=${value}] }`;
  expect(compared(project([entry(4), entry(3)], ['reference: A=4']))).toEqual([undefined, -25]);

  const repo = project('{ tp: 4, conc-list: [4, 8], params: { a: 10 } }', ['reference: other']);
  const other = SMALL_PROJECT[MASTER].split('\n\n')[0].replace('small-h100', 'other');
  repo.write('configs/more-master.yaml', `${other}\n`).git('add', 'configs/more-master.yaml');
  repo.git('commit', '-qm', 'Add another');
  expect(repo.run(['check']).stdout).toMatch(/warning\[config\/reference\].*`other`, which is not in this sweep/);
  expect(compared(repo)).toEqual([undefined, undefined]);
  expect(repo.run(['report', '--plan', 'plan.json']).stdout).toContain('which is not in this sweep');
  expect(compared(repo.addEntry('other'))).toEqual([100, undefined, undefined, undefined]);
});

test('a baseline matches on parameters, however their values are quoted', () => {
  const repo = project('{ tp: 4, conc-list: [4], params: { a: [1, 2] } }');
  compared(repo);
  repo.run(['collect', '--plan', 'plan.json', '-o', 'before']);
  compared(repo.replace(MASTER, 'a: [1, 2]', 'a: ["2", 3]'));
  const { points } = repo.run(['compare', '--plan', 'plan.json', '--baseline', 'before', '--format', 'json']).json();
  expect(points.map(({ unmatched, metrics }) => unmatched ?? metrics.total.change)).toEqual([0, 'absent']);
});
