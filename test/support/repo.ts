import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { REAL_DATA } from './needs.ts';
import { scratchFolder } from './scratch.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = path.join(ROOT, 'dist/cli.js');

/** Nothing of a surrounding workflow, proxy or git set-up leaks into a test. */
export const cleanEnv = (extra = {}) => ({
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
  GIT_EDITOR: 'true',
  ...extra,
});

function result(status, stdout, stderr) {
  if (/^\s+at .*:\d+:\d+\)?$|a bug in sweepgate/m.test(stderr + stdout))
    throw new Error(`it crashed:\n${stderr}${stdout}`);
  const json = () => {
    if (stdout === '') throw new Error(`exit ${status} without output: ${stderr}`);
    return JSON.parse(stdout);
  };
  return { status, stdout, stderr, json };
}

/** Starts Node without blocking, for tests that serve requests or send signals meanwhile. */
export function startNode(args, cwd, env) {
  const child = spawn(process.execPath, args, { cwd, env: cleanEnv(env), stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  const closed = new Promise((resolve) => child.on('close', resolve));
  return { child, output, done: closed.then((status) => result(status, output.stdout, output.stderr)) };
}

/** A real git repository in a scratch folder, in which the built command line runs. */
export class Repo {
  constructor(dir = scratchFolder()) {
    this.dir = dir;
  }

  /** With these files committed on main. */
  static with(files) {
    const repo = new Repo();
    repo.git('init', '-q', '-b', 'main');
    for (const [file, content] of Object.entries(files)) repo.write(file, content);
    repo.commit('Start');
    return repo;
  }

  /** With the example's configs, changelog, recipes and workload. */
  static example() {
    const repo = new Repo();
    for (const part of ['configs', 'examples', 'perf-changelog.yaml'])
      cpSync(path.join(ROOT, part), repo.path(part), { recursive: true });
    repo.git('init', '-q', '-b', 'main');
    repo.commit('Start');
    return repo;
  }

  static clone(source, ...flags) {
    const repo = new Repo();
    repo.git('clone', '-q', ...flags, source, '.');
    return repo;
  }

  /** InferenceX's history, for tests that need 'real data'. */
  static real() {
    return Repo.clone(path.join(REAL_DATA, 'history.bundle'));
  }

  path(file) {
    return path.join(this.dir, file);
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.dir, env: cleanEnv(), encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  commit(message = 'Change') {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this.git('rev-parse', 'HEAD');
  }

  /** Stages a new repository with these files as a submodule. */
  addSubmodule(folder, files) {
    this.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', Repo.with(files).dir, folder);
    return this;
  }

  read(file) {
    return readFileSync(this.path(file), 'utf8');
  }

  exists(file) {
    return existsSync(this.path(file));
  }

  write(file, content) {
    mkdirSync(path.dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), content);
    return this;
  }

  append(file, text) {
    appendFileSync(this.path(file), text);
    return this;
  }

  remove(file) {
    rmSync(this.path(file), { recursive: true });
    return this;
  }

  /** Replaces the first match, which must exist. */
  replace(file, find, replacement) {
    const text = this.read(file);
    const changed = text.replace(find, () => replacement);
    if (changed === text) throw new Error(`${file} has no ${find}`);
    return this.write(file, changed);
  }

  /** Appends a changelog entry. `extra` is more lines of it. */
  addEntry(keys, extra = '', link = 'XXX') {
    const fields = [
      `config-keys: ${JSON.stringify([keys].flat())}`,
      'description: [Retune.]',
      `pr-link: ${link}`,
      extra,
    ];
    return this.append('perf-changelog.yaml', `\n- ${fields.filter(Boolean).join('\n  ')}\n`);
  }

  run(args, env) {
    const options = { cwd: this.dir, env: cleanEnv(env), encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 110_000 };
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
    return result(status, stdout, stderr);
  }

  start(args, env) {
    return startNode([CLI, ...args], this.dir, env);
  }
}
