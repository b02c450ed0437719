const { execFileSync } = require('node:child_process');
const { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync } = require('node:fs');
const path = require('node:path');
const { isRunnersWorkspace, takeWorkspace } = require('./runner.cjs');

const { env } = process;
const folder = path.resolve(env.GITHUB_WORKSPACE, env.INPUT_PATH);
const git = (...args) => execFileSync('git', args, { cwd: folder, stdio: 'inherit' });

mkdirSync(folder, { recursive: true });
if (isRunnersWorkspace) takeWorkspace();
// Like the real one, it cleans a clone that an earlier job left, and empties any other folder.
if (existsSync(path.join(folder, '.git'))) {
  git('clean', '-ffdx');
  git('reset', '-q', '--hard', 'HEAD');
} else {
  for (const name of readdirSync(folder)) rmSync(path.join(folder, name), { recursive: true });
  git('init', '-q', '-b', 'main');
  git('remote', 'add', 'origin', env.STAND_IN_ORIGIN);
}
const depth = env['INPUT_FETCH-DEPTH'] === '0' ? [] : [`--depth=${env['INPUT_FETCH-DEPTH']}`];
git('fetch', '-q', ...depth, 'origin', env.INPUT_REF || env.STAND_IN_SHA);
if (env['INPUT_SPARSE-CHECKOUT']) git('sparse-checkout', 'set', ...env['INPUT_SPARSE-CHECKOUT'].trim().split('\n'));
git('checkout', '-q', '--force', '--detach', 'FETCH_HEAD');
if (env.INPUT_TOKEN === '') throw new Error('Input required and not supplied: token');
if (env.INPUT_LFS === 'true') throw new Error('this stand-in has no LFS');
const submodules = { true: [], recursive: ['--recursive'] }[env.INPUT_SUBMODULES];
if (submodules) git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'update', '--init', ...submodules);

// act has one machine for all jobs. This first step gives those on a cluster's runner, and no others, its Slurm.
if (isRunnersWorkspace)
  appendFileSync(env.GITHUB_ENV, `${Buffer.from(env.STAND_IN_CLUSTER_ENV, 'base64').toString()}\n`);
