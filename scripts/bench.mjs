// Times whole sweepgate processes against `node -e 0`, on InferenceX's files and on ten times as many, and a
// comparison with a year's history.
// `--against COMMIT` also times the bundle of an earlier commit of this repository. It needs GNU time, for peak memory.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { markdownTable } from 'markdown-table';
import { makeHistory } from './bench-history.mjs';

const { positionals, values } = parseArgs({ allowPositionals: true, options: { against: { type: 'string' } } });
const [source, rounds = '15'] = positionals;
if (!source) {
  console.error('usage: npm run bench -- INFERENCEX_CLONE_OR_BUNDLE [ROUNDS] [--against COMMIT]');
  process.exit(2);
}

const ROOT = path.join(import.meta.dirname, '..');
const AUGUST = '--preset inferencex-2026-08';
const WORK = [
  `check --base HEAD~1 --head HEAD ${AUGUST}`,
  `plan --base HEAD~1 --head HEAD --format json ${AUGUST}`,
  `matrix full-sweep ${AUGUST}`,
  'matrix full-sweep --preset inferencex-2026-09',
  `check --all ${AUGUST}`,
];

// Extra certificates add a constant to every start of Node, which would flatter the ratios.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
const scratch = mkdtempSync(path.join(tmpdir(), 'sweepgate-bench-'));
const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd });

function clone(name) {
  git('.', 'clone', '--quiet', path.resolve(source), path.join(scratch, name));
  return path.join(scratch, name);
}

/** Repeats the last change on top of nine more copies of every config and of the changelog. */
function tenfold(repo) {
  const read = (revision, file) => git(repo, 'show', `${revision}:${file}`).toString();
  const [base, head] = ['HEAD~1', 'HEAD'].map((revision) => git(repo, 'rev-parse', revision).toString().trim());
  const files = git(repo, 'ls-files', 'configs/*-master.yaml', 'perf-changelog.yaml').toString().trim().split('\n');
  const copy = (text, n) =>
    text.replace(/^([\w.-]+):(?=\s*$)/gm, `$1-copy${n}:`).replace(/^( {2}model: \S+)/gm, `$1-copy${n}`);
  for (const revision of [base, head]) {
    for (const file of files) {
      const copies = Array.from({ length: 9 }, (_, n) => copy(read(base, file), n));
      writeFileSync(path.join(repo, file), [...copies, read(revision, file)].join('\n'));
    }
    git(repo, 'commit', '--quiet', '--all', '--message', 'Ten times the data');
  }
  git(repo, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
  return repo;
}

function measure(cwd, args) {
  const report = path.join(scratch, 'memory');
  const start = performance.now();
  const { status, stderr, error } = spawnSync('time', ['-q', '-f', '%M', '-o', report, process.execPath, ...args], {
    cwd,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const milliseconds = performance.now() - start;
  // `check --all` exits 1 for its findings; anything on standard error means that the work was not done.
  if (error || status > 1 || stderr.length > 0)
    throw new Error(`${args.join(' ')}: ${error?.message ?? stderr.toString()}`);
  return { milliseconds, megabytes: Number(readFileSync(report, 'utf8')) / 1024 };
}

/** A commit's dist/, in a folder of its own. */
function bundleAt(commit) {
  const folder = path.join(scratch, 'earlier');
  mkdirSync(folder);
  git(ROOT, 'archive', '--output', `${folder}.tar`, commit, 'dist');
  execFileSync('tar', ['-xf', `${folder}.tar`, '-C', folder]);
  return folder;
}

/** Each run's median time and peak memory, after those of `node -e 0`. */
function measureAll(work) {
  const runs = [['.', ['-e', '0']], ...work];
  // In turn, so that a busy moment of the machine affects all of them alike.
  const samples = Array.from({ length: Number(rounds) }, () => runs.map((run) => measure(...run)));
  return runs.map((_, index) => ({
    ms: samples.map((round) => round[index].milliseconds).sort((a, b) => a - b)[Math.floor(samples.length / 2)],
    mb: Math.max(...samples.map((round) => round[index].megabytes)),
  }));
}

function historyTable() {
  const [repo, cli] = [path.join(scratch, 'history'), path.join(ROOT, 'dist/cli.js')];
  git('.', 'init', '--quiet', repo);
  makeHistory(repo, cli, git);
  const work = ['history', 'history:branch:data'].flatMap((baseline) =>
    ['plan.json', 'new-config.json'].map((plan) => `compare --plan ${plan} --baseline ${baseline}`),
  );
  const runs = work.map((command) => [repo, [cli, ...command.split(' ')]]);
  for (const [cwd, args] of runs) {
    const { counts } = JSON.parse(
      execFileSync(process.execPath, [...args, '--format', 'json'], { cwd, maxBuffer: 2 ** 26 }),
    );
    if (counts.compared !== 1200) throw new Error(`${args.join(' ')} compared ${counts.compared} points`);
  }
  const [bare, ...results] = measureAll(runs);
  const rows = results.map(({ ms, mb }, index) => [
    `\`${work[index]}\``,
    ms.toFixed(0),
    (ms / bare.ms).toFixed(1),
    mb.toFixed(0),
  ]);
  return markdownTable([['1,200 points against 365 runs', 'Median, ms', '× `node -e 0`', 'Peak, MB'], ...rows], {
    align: 'lrrr'.split(''),
  });
}

try {
  const [real, large] = [clone('real'), tenfold(clone('tenfold'))];
  const variants = [[ROOT, real], [ROOT, large], ...(values.against ? [[bundleAt(values.against), real]] : [])];
  const runs = WORK.flatMap((work) =>
    variants.map(([home, repo]) => [repo, [path.join(home, 'dist/cli.js'), ...work.split(' ')]]),
  );
  const [bare, ...results] = measureAll(runs);

  const columns = {
    'Median, ms': ([now]) => now.ms.toFixed(0),
    '× `node -e 0`': ([now]) => (now.ms / bare.ms).toFixed(1),
    'Peak, MB': ([now]) => now.mb.toFixed(0),
    'Tenfold: × own time': ([now, tenfold]) => (tenfold.ms / now.ms).toFixed(1),
    'Tenfold: peak, MB': ([, tenfold]) => tenfold.mb.toFixed(0),
    ...(values.against && {
      [`× time of \`${values.against}\``]: ([now, , earlier]) => (now.ms / earlier.ms).toFixed(2),
      '× its memory': ([now, , earlier]) => (now.mb / earlier.mb).toFixed(2),
    }),
  };
  const rows = WORK.map((work, index) => [
    `\`${work}\``,
    ...Object.values(columns).map((cell) => cell(results.slice(variants.length * index))),
  ]);
  console.log(markdownTable([['Work', ...Object.keys(columns)], ...rows], { align: 'lrrrrrrr'.split('') }));
  console.log(`\n${historyTable()}`);
  console.log(
    `\n\`node -e 0\`: ${bare.ms.toFixed(0)} ms. ${rounds} rounds, Node ${process.version}, ${cpus().length} × ${cpus()[0].model}.`,
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
