import { describe, expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { CHANGELOG, MASTER, RECIPE, RUNNERS, SETTINGS, SMALL_PROJECT, smallRepo } from '../support/projects.ts';
import { cleanEnv, CLI } from '../support/repo.ts';

/** Runs under `ulimit` options. The time limit is of the processor, which a busy machine does not shorten. */
function limited(repo, limits, ...args) {
  const script = `trap '' XFSZ; ulimit ${limits} && exec "$@"`;
  return spawnSync('bash', ['-c', script, 'bash', process.execPath, CLI, ...args], {
    cwd: repo.dir,
    env: cleanEnv(),
    encoding: 'utf8',
  });
}

const TWO_SECONDS_AND_A_GIGABYTE = '-t 2 -d 1048576';

describe.each([MASTER, RUNNERS, SETTINGS, CHANGELOG, RECIPE])('%s', (file) => {
  const aliases = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`).join('');
  test.each([
    ['8 MiB', (repo) => truncateSync(repo.write(file, '').path(file), 3 * 2 ** 30)],
    ['64 levels', (repo) => repo.write(file, `a: ${'['.repeat(1_000_000)}`)],
    ['200,000 values', (repo) => repo.write(file, `a0: &a0 x\n${aliases}`)],
  ])('past the limit of %s is refused at once', (limit, make) => {
    const repo = smallRepo();
    make(repo);
    const { status, stdout } = limited(repo, TWO_SECONDS_AND_A_GIGABYTE, 'check', '--format', 'json');
    expect(status).toBe(1);
    expect(JSON.parse(stdout).diagnostics).toMatchObject([
      { rule: 'yaml/too-large', file, message: expect.stringContaining(limit) },
    ]);
  });
});

describe('closing brackets under their keys', () => {
  const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('');
  const shallow = (n) => `  list${n}: [1,\n  ]\n`;
  const plain = (n) => `  key${n}: value\n`;
  const syntaxFaults = (text) => {
    const repo = smallRepo().write(RECIPE, text);
    const { stdout } = limited(repo, '-t 5', 'check', '--format', 'json');
    return JSON.parse(stdout).diagnostics.filter(({ rule }) => rule.startsWith('yaml/'));
  };

  test('are read quickly in each of many blocks', () => {
    expect(syntaxFaults(lines(2000, (n) => `block${n}:\n${shallow(n)}${lines(30, plain)}`))).toEqual([]);
  });

  test('are refused quickly, at the first one, when a huge block is full of them', () => {
    expect(syntaxFaults(`block:\n${lines(60_000, plain)}${lines(1500, shallow)}`)).toMatchObject([
      { rule: 'yaml/syntax', file: RECIPE, line: 60_003 },
    ]);
  });
});

test('configs that expand without bound are refused at once', () => {
  const entry = '{ tp: 1, conc-start: 1, conc-end: 1000000 }';
  const items = `[&item { isl: 1, osl: 1, search-space: [&entry ${entry}${', *entry'.repeat(199)}] }${', *item'.repeat(99)}]`;
  const repo = smallRepo()
    .replace(MASTER, /fixed-seq-len:[^]*?\n\n/, `fixed-seq-len: ${items}\n\n`)
    .addEntry('small-h100');
  for (const command of [['matrix', 'full-sweep'], ['plan'], ['check']]) {
    const { status, stdout, stderr } = limited(repo, TWO_SECONDS_AND_A_GIGABYTE, ...command);
    expect({ status, said: stdout + stderr }).toEqual({
      status: 1,
      said: expect.stringContaining('the limit of 5,000'),
    });
  }
});

test('a write that fails leaves the old file whole, and nothing beside it', () => {
  const old = `${'# Padding.\n'.repeat(200)}${SMALL_PROJECT[CHANGELOG]}`;
  const repo = smallRepo({ [CHANGELOG]: old });
  const { status, stderr } = limited(repo, '-f 1', 'changelog', 'add', '-m', 'More.', '--config-keys', '*');
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining("can't write") });
  expect(readFileSync(repo.path(CHANGELOG), 'utf8')).toBe(old);
  expect(readdirSync(repo.dir).sort()).toEqual(['.git', 'configs', CHANGELOG, 'recipes']);
});

describe.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte-order mark', (text) => `\ufeff${text}`],
  ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  [
    'quoted numbers',
    (text) => text.replace(/(tp|isl|gpus-per-node|gpus_per_node|time-limit-minutes): (\d+)/g, '$1: "$2"'),
  ],
])('with %s', (_, save) => {
  test('every file gives the same jobs', () => {
    const repo = smallRepo({ [SETTINGS]: 'jobs: { time-limit-minutes: 30 }\n' }).addEntry('*');
    const jobs = () =>
      repo
        .run(['plan', '--format', 'json'])
        .json()
        .jobs.map(({ row, nodes, gpus, timeLimitMinutes }) => [row, nodes, gpus, timeLimitMinutes]);
    const clean = jobs();
    for (const file of [MASTER, RUNNERS, SETTINGS, CHANGELOG, RECIPE]) repo.write(file, save(repo.read(file)));
    expect(jobs()).toEqual(clean);
  });
});

test('another encoding is named, with its line', () => {
  const repo = smallRepo().write(
    MASTER,
    Buffer.from(SMALL_PROJECT[MASTER].replace('acme/small', 'acme/café'), 'latin1'),
  );
  expect(repo.run(['matrix', 'full-sweep'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/neither UTF-8[^]*master.yaml:3:/),
  });
});
