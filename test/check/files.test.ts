// Own files and shared things, as `check` and `diff` see them in a real repository.
import { describe, expect, test } from '@jest/globals';
import { truncateSync } from 'node:fs';
import {
  CHANGELOG,
  checked,
  MASTER,
  RUNNERS,
  SETTINGS,
  SMALL_PROJECT,
  smallRepo,
  toYaml,
} from '../support/projects.ts';
import { Repo } from '../support/repo.ts';

const withFields = (fields) => ({
  [MASTER]: SMALL_PROJECT[MASTER].replace('  runner: h100\n', `  runner: h100\n  ${fields}\n`),
});
const findings = (repo, ...flags) =>
  checked(repo, ...flags).diagnostics.map(({ severity, rule, config }) =>
    [severity, rule, config].filter(Boolean).join(' '),
  );
const diffOf = (repo) => repo.run(['diff', '--format', 'json']).json();
const jobsOf = (repo) => repo.run(['plan', '--matrix', 'full-sweep', '--format', 'json']).json().jobs;
const NEEDS_ENTRY = 'error changelog/missing-entry small-h100';

describe('the files that a config names', () => {
  const named = (files = {}) =>
    smallRepo({
      ...withFields('files: [flags.txt, ./templates/]'),
      'flags.txt': 'a\n',
      'templates/chat.jinja': 'a\n',
      ...files,
    });

  test.each(['flags.txt', 'templates/chat.jinja', 'templates/new/one.jinja'])(
    'writing %s changes its points and no others',
    (file) => {
      const repo = named().write(file, 'b\n');
      expect(diffOf(repo).configs).toMatchObject([{ config: 'small-h100', changed: 2, fields: [file] }]);
      expect(findings(repo)).toEqual([NEEDS_ENTRY]);
      repo.run(['changelog', 'add', '-m', 'Retune.']);
      expect(findings(repo)).toEqual([]);
    },
  );

  test('commits are compared in the same way', () => {
    const repo = named();
    const head = repo.write('flags.txt', 'b\n').commit();
    expect(findings(repo, '--base', 'HEAD~1', '--head', head)).toEqual([NEEDS_ENTRY]);
  });

  test('they change no job id and no fingerprint', () => {
    const identity = (repo) => jobsOf(repo).map(({ id, row }) => [id, row]);
    expect(identity(named().write('flags.txt', 'b\n'))).toEqual(identity(smallRepo()));
  });

  test('a file that git ignores is no part of a folder', () => {
    expect(findings(named({ '.gitignore': '*.pyc\n' }).write('templates/chat.pyc', 'x'))).toEqual([]);
  });

  test('a file above the limit on reading is compared all the same', () => {
    const repo = named();
    truncateSync(repo.path('flags.txt'), 9 * 2 ** 20);
    repo.commit();
    expect(findings(repo)).toEqual([]);
    const before = repo.append('flags.txt', 'a').commit();
    expect(findings(repo.append('flags.txt', 'b'), '--base', before)).toEqual([NEEDS_ENTRY]);
  });

  test('a deleted one is an error, and stays one while the config is edited', () => {
    const repo = named().remove('flags.txt').addEntry('small-h100');
    expect(findings(repo)).toEqual(['error file/missing small-h100']);
    repo.commit();
    repo.replace(MASTER, '[4, 16]', '[4, 32]').addEntry('small-h100');
    expect(findings(repo)).toEqual(['error file/missing small-h100']);
  });

  test('an append-only entry can not come with an edit to one', () => {
    const repo = named().write('flags.txt', 'b\n').replace(MASTER, '[4, 16]', '[4, 16, 32]');
    expect(checked(repo.addEntry('small-h100', 'append-only: true')).errors).toEqual(['changelog/append-only']);
  });
});

describe('scripts by template', () => {
  const FOLDER = 'benchmarks/single_node';
  const [SMALL, LARGE] = [`${FOLDER}/fixed_seq_len/small_fp8_h100.sh`, `${FOLDER}/agentic/large_fp8_h100_vllm.sh`];
  const august = (files = { [SMALL]: 'serve\n', [LARGE]: 'serve\n' }) =>
    smallRepo({
      [SETTINGS]: 'preset: inferencex-2026-08\nrecipes: { root: recipes/ }\n',
      ...files,
    });

  test('an edit needs an entry for its config', () => {
    expect(findings(august().append(SMALL, 'more\n'))).toEqual([NEEDS_ENTRY]);
    expect(findings(august().append(LARGE, 'more\n'))).toEqual(['error changelog/missing-entry large-h100-agentic']);
  });

  test("the framework's script comes first, so the other is then no one's", () => {
    const repo = august().write(SMALL.replace('.sh', '_vllm.sh'), 'serve --fast\n');
    expect(findings(repo)).toEqual([NEEDS_ENTRY]);
    repo.commit();
    expect(findings(repo.append(SMALL, 'if\n'))).toEqual([]);
  });

  test('a script that is renamed to its other place needs no entry', () => {
    expect(findings(august().remove(SMALL).write(SMALL.replace('.sh', '_vllm.sh'), 'serve\n'))).toEqual([]);
  });

  test('speculation has a script of its own', () => {
    const repo = august().replace(MASTER, '{ tp: 4,', '{ tp: 4, spec-decoding: mtp,').addEntry('small-h100');
    expect(checked(repo).diagnostics).toMatchObject([
      { rule: 'file/missing', message: expect.stringContaining('small_fp8_h100_mtp.sh') },
    ]);
  });

  test('a missing one is an error, unless neither revision has any', () => {
    expect(findings(august({}), '--all')).toEqual([]);
    expect(findings(august({ [LARGE]: 'serve\n' }), '--all')).toEqual(['error file/missing small-h100']);
    expect(findings(august({ [SMALL]: 'serve\n' }).remove(SMALL))).toEqual(['error file/missing small-h100']);
  });

  test('under an append-only entry, an edit asks for a review', () => {
    const repo = august().append(SMALL, '[ "$CONC" != 32 ] || more\n').replace(MASTER, '[4, 16]', '[4, 16, 32]');
    expect(findings(repo.addEntry('small-h100', 'append-only: true'))).toEqual([
      'warning changelog/append-only small-h100',
    ]);
  });

  test('an unknown placeholder is refused with the known ones', () => {
    const repo = smallRepo().write(SETTINGS, "paths: { scripts: { multi-node: ['{prefix}.sh'] } }\n");
    expect(checked(repo).diagnostics).toMatchObject([
      { rule: 'config/schema', hint: expect.stringContaining('{model-prefix}') },
    ]);
  });

  test.each([
    ['a stray word', 'serve\n\nfi\nserve\n', [3]],
    ['an open quote', 'serve\necho "a\n', [2]],
    ['a broken test', 'serve\n[[ -f a b ]]\n', [2]],
    ['Windows line ends', 'if true; then\r\n  serve\r\nfi\r\n', [3]],
    ['an extended pattern', 'shopt -s extglob\nrm !(a)\n', []],
    ['another shell', '#!/bin/zsh\nfor a (1 2) serve\n', []],
    ['a command that must not run', 'touch ran\necho $(touch ran)\n', []],
  ])('bash is asked about %s', (_, text, lines) => {
    const repo = august().write(SMALL, text).addEntry('small-h100');
    expect(checked(repo).diagnostics).toMatchObject(
      lines.map((line) => ({ rule: 'file/shell-syntax', file: SMALL, line })),
    );
    expect(repo.exists('ran')).toBe(false);
  });

  test('residue is looked for in what a script gains, outside its comments', () => {
    const repo = august({ [SMALL]: 'cd /home/shared\n' }).addEntry('small-h100');
    repo.append(SMALL, 'ls /home/shared/models # not 10.0.0.7\n  ROUTER=10.1.2.3\n');
    expect(checked(repo).diagnostics).toMatchObject([{ rule: 'recipe/residue', line: 3, column: 3 }]);
  });
});

test('an entry that runs only evals leaves the old figures of a changed point, which is a warning', () => {
  const repo = smallRepo({ ...withFields('files: [flags.txt]'), 'flags.txt': 'a\n' }).append('flags.txt', 'b\n');
  const about = () => findings(repo).filter((found) => found.includes('missing-entry'));
  repo.addEntry('small-h100', 'evals-only: true');
  expect(about()).toEqual(['warning changelog/missing-entry small-h100']);
  repo.addEntry('small-h100');
  expect(about()).toEqual([]);
});

describe('shared things', () => {
  const launched = (command, settings = {}, files = {}) =>
    smallRepo({
      [SETTINGS]: toYaml({ launch: { command }, ...settings }),
      'run/h100-east.sh': 'serve\n',
      'site.env': 'A=1\n',
      ...files,
    });
  const sharedIn = (repo) => diffOf(repo).shared.map(({ name, points }) => `${name} ${points}`);
  const SCRIPT = 'run/h100-east.sh';

  test.each([
    [['bash', 'run/{runner}.sh']],
    [['./run/h100-east.sh']],
    [['bash', '-euo', 'pipefail', SCRIPT]],
    [['env', 'A=1', 'bash', '--norc', SCRIPT]],
    [['bash', '-c', `. site.env && exec ${SCRIPT}`]],
    [['runner', `--script=${SCRIPT}`]],
  ])('the launcher of %j is watched, and may not go', (command) => {
    const repo = launched(command).append(SCRIPT, 'more\n');
    expect(checked(repo)).toMatchObject({
      status: 0,
      diagnostics: [
        { rule: 'file/shared-change', file: SCRIPT, message: expect.stringContaining('7 points of 3 configs') },
      ],
    });
    expect(repo.run(['diff']).stdout).toContain(SCRIPT);
    expect(repo.run(['diff', '--only', 'image']).status).toBe(1);
    expect(checked(repo.remove(SCRIPT)).errors).toEqual(['file/missing']);
  });

  test("srtctl's `prepare` script and `launch.derived-env` are shared too", () => {
    const srtctl = { repository: 'https://example.com/srt-slurm', revision: 'a'.repeat(40), prepare: ['bash', SCRIPT] };
    const repo = launched(['true'], { launch: { driver: 'srtctl', srtctl } }).append(SCRIPT, 'if\n');
    expect(findings(repo)).toEqual(expect.arrayContaining(['error file/shell-syntax', 'warning file/shared-change']));
    const derived = toYaml({ launch: { command: ['true'], 'derived-env': { WORK: 'workspace' } } });
    expect(sharedIn(launched(['true']).write(SETTINGS, derived))).toEqual(['launch.derived-env 7']);
  });

  test('a new kind of runner needs its launcher, if the repository has others', () => {
    const withWest = (repo) => repo.replace(RUNNERS, 'h100: [', 'h100: [h100-west_0, ');
    expect(findings(withWest(launched(['bash', 'run/{runner}.sh'])))).toEqual(['error file/missing small-h100']);
    expect(findings(withWest(launched(['bash', 'elsewhere/{runner}.sh'])))).toEqual([]);
  });

  test('an ignored file that the command names is no change, and is not read whole', () => {
    const repo = launched(['bash', SCRIPT, 'model.gguf'], {}, { '.gitignore': '*.gguf\n' }).write('model.gguf', '');
    truncateSync(repo.path('model.gguf'), 2 ** 38);
    expect(sharedIn(repo.append(SCRIPT, 'more\n'))).toEqual([`${SCRIPT} 7`]);
  });

  test('a label that is no longer declared does not change its launcher', () => {
    expect(sharedIn(launched(['bash', 'run/{runner}.sh']).replace(RUNNERS, /^ {2}h100: .*\n/m, ''))).toEqual([]);
  });

  test('a launcher may move together with the setting, but not without it', () => {
    const repo = launched(['bash', SCRIPT]).replace(SETTINGS, SCRIPT, 'run/new.sh');
    expect(checked(repo).errors).toEqual(['file/missing']);
    expect(checked(repo.remove(SCRIPT).write('run/new.sh', 'serve\n')).errors).toEqual([]);
  });

  test('`reuse-paths` count, but not what git ignores there', () => {
    const repo = launched(['true'], { 'reuse-paths': ['/lib/'] }, { 'lib/a.py': '', '.gitignore': '*.pyc\n' });
    expect(sharedIn(repo.write('lib/a.pyc', 'x').write('notes.md', 'x'))).toEqual([]);
    expect(sharedIn(repo.remove('lib/a.py').write('lib/b.py', ''))).toEqual(['lib/b.py 7', 'lib/a.py 7']);
  });

  test("the later presets watch InferenceX's Python package", () => {
    const repo = smallRepo({
      [SETTINGS]: 'preset: inferencex-2026-09\nrecipes: { root: recipes/ }\n',
      'infx/launch.py': '',
    });
    expect(sharedIn(repo.write('infx/launch.py', 'pass\n'))).toEqual(['infx/launch.py 7']);
  });

  test.each([
    ['env: { A: b }', ['clusters.h100-east.env 7']],
    [
      'slurm: { volumes: { models: { path: /data } }, cpus-per-gpu: 8 }',
      ['clusters.h100-east.slurm.volumes 7', 'clusters.h100-east.slurm.cpus-per-gpu 7'],
    ],
    ['slurm: { exclude: [bad-1], account: other }', []],
  ])('a cluster that gains %s changes %j', (facts, names) => {
    expect(sharedIn(smallRepo().append(RUNNERS, `    ${facts}\n`))).toEqual(names);
  });

  test('only the points that get a variable are counted', () => {
    expect(sharedIn(smallRepo().write(SETTINGS, 'launch: { env: { multi-node: { A: b } } }\n'))).toEqual([
      'launch.env 2',
    ]);
  });

  test("a name in a cluster's `env` that no job could get is an error", () => {
    expect(checked(smallRepo().append(RUNNERS, '    env: { MY-NAME: b }\n')).errors).toEqual(['config/schema']);
  });
});

describe('a clone with core.autocrlf', () => {
  const cloned = () => {
    const origin = smallRepo({ ...withFields('files: [run.sh]'), 'run.sh': 'if true; then\n  serve\nfi\n' });
    return Repo.clone(origin.dir, '-c', 'core.autocrlf=true');
  };

  test('has no change, though every line end differs', () => {
    const repo = cloned();
    expect(repo.read('run.sh')).toContain('\r\n');
    expect([findings(repo), findings(repo, '--all')]).toEqual([[], []]);
  });

  test('is judged by what it would commit', () => {
    const repo = cloned().append('run.sh', 'more\r\n');
    expect(findings(repo)).toEqual([NEEDS_ENTRY]);
    repo.run(['changelog', 'add', '-m', 'Retune.']);
    expect(findings(repo)).toEqual([]);
  });

  test('is not an editor that converts a file', () => {
    const repo = smallRepo();
    expect(checked(repo.write(CHANGELOG, repo.read(CHANGELOG).replaceAll('\n', '\r\n'))).warnings).toEqual([
      'changelog/format',
    ]);
  });
});

test.each([['check'], ['diff'], ['changelog', 'resolve']])("%s passes on git's refusal of a repository", (...args) => {
  const { status, stderr } = smallRepo().run(args, { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' });
  expect([status, stderr]).toEqual([1, expect.stringContaining('dubious ownership')]);
});
