// Times whole sweepgate processes against `node -e 0`, on InferenceX's files and on ten times as many.
// Usage: npm run bench -- REPOSITORY_OR_BUNDLE [ROUNDS]. It needs GNU time, for peak memory.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { markdownTable } from 'markdown-table';

const [source, rounds = '15'] = process.argv.slice(2);
if (!source) {
  console.error('usage: npm run bench -- INFERENCEX_CLONE_OR_BUNDLE [ROUNDS]');
  process.exit(2);
}

const CLI = path.join(import.meta.dirname, '../dist/cli.js');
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

try {
  const repos = [clone('real'), tenfold(clone('tenfold'))];
  const runs = [['.', ['-e', '0']], ...WORK.flatMap((work) => repos.map((repo) => [repo, [CLI, ...work.split(' ')]]))];
  // In turn, so that a busy moment of the machine falls on all of them alike.
  const samples = Array.from({ length: Number(rounds) }, () => runs.map((run) => measure(...run)));
  const [bare, ...results] = runs.map((_, index) => ({
    ms: samples.map((round) => round[index].milliseconds).sort((a, b) => a - b)[Math.floor(samples.length / 2)],
    mb: Math.max(...samples.map((round) => round[index].megabytes)).toFixed(0),
  }));
  const rows = WORK.map((work, index) => {
    const [real, large] = results.slice(2 * index);
    return [
      `\`${work}\``,
      real.ms.toFixed(0),
      (real.ms / bare.ms).toFixed(1),
      real.mb,
      (large.ms / real.ms).toFixed(1),
      large.mb,
    ];
  });
  console.log(
    markdownTable(
      [['Work', 'Median, ms', '× `node -e 0`', 'Peak, MB', 'Tenfold: × own time', 'Tenfold: peak, MB'], ...rows],
      { align: 'lrrrrr'.split('') },
    ),
  );
  console.log(
    `\n\`node -e 0\`: ${bare.ms.toFixed(0)} ms. ${rounds} rounds, Node ${process.version}, ${cpus().length} × ${cpus()[0].model}.`,
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
