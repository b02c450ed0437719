// Takes the example from a config change to the report, in a temporary repository.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const home = fileURLToPath(new URL('..', import.meta.url));
const repo = mkdtempSync(path.join(tmpdir(), 'sweepgate-example-'));
// The user's git set-up (signing, hooks, a surrounding repository) has no business here.
const inherited = Object.entries(process.env).filter(([name]) => !/^GIT(HUB)?_/.test(name));
const env = { ...Object.fromEntries(inherited), GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

function run(program, args, expected = 0) {
  const { status, error } = spawnSync(program, args, { cwd: repo, env, stdio: 'inherit' });
  if (status !== expected)
    throw new Error(`${path.basename(program)} ${args.join(' ')}: ${error?.message ?? `exit ${status}`}`);
}

function sweepgate(args, expected) {
  console.log(`\n$ sweepgate ${args.map((word) => (word.includes(' ') ? `'${word}'` : word)).join(' ')}`);
  run(process.execPath, [path.join(home, 'dist/cli.js'), ...args], expected);
}

function useNewImage(file) {
  const text = readFileSync(path.join(repo, file), 'utf8');
  writeFileSync(path.join(repo, file), text.replaceAll('toy/engine:v1.0.0', 'toy/engine:v1.1.0'));
}

try {
  for (const part of ['configs', 'examples', 'perf-changelog.yaml'])
    cpSync(path.join(home, part), path.join(repo, part), { recursive: true });
  run('git', ['init', '--quiet', '--initial-branch=main']);
  run('git', ['add', '.']);
  run('git', [
    '-c',
    'user.name=example',
    '-c',
    'user.email=example@example.com',
    'commit',
    '--quiet',
    '-m',
    'Add the example',
  ]);

  console.log('# An example without GPUs: the figures below are measured on a toy token server on this machine.');
  console.log('\n# A contributor moves four configs to a new image, adds the changelog entry, and forgets one recipe.');
  useNewImage('configs/example-master.yaml');
  useNewImage('examples/recipes/agg.yaml');
  sweepgate(['changelog', 'add', '--description', 'Update the toy engine to v1.1.0.']);
  sweepgate(['check'], 1);

  console.log('\n# With the recipe corrected, the sweep can run.');
  useNewImage('examples/recipes/disagg-1p1d.yaml');
  sweepgate(['check']);
  sweepgate(['plan', '--label', 'full-sweep-fail-fast', '--output', 'plan.json']);
  sweepgate(['run', '--plan', 'plan.json', '--parallel', '2']);
  sweepgate(['report', '--plan', 'plan.json']);
} catch (error) {
  console.error(`The example stopped at ${error.message}`);
  process.exitCode = 1;
} finally {
  rmSync(repo, { recursive: true, force: true });
}
