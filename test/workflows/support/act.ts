import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { parse, stringify } from 'yaml';
import { localFiles } from '../../../src/adapters/files.ts';
import { TOKENS } from '../../support/github/server.ts';
import { Repo, ROOT } from '../../support/repo.ts';
import { scratchFolder } from '../../support/scratch.ts';

const STAND_INS = { checkout: 'v7', 'upload-artifact': 'v7', 'download-artifact': 'v8' };
const RUNNERS = ['ubuntu-latest', 'local', 'cluster:local', 'cluster:h100'];
/** By default act looks for updates, and listens on a routable address. */
const OFFLINE = [
  '--container-daemon-socket=-',
  '--no-cache-server',
  '--cache-server-addr=127.0.0.1',
  '--artifact-server-addr=127.0.0.1',
  '--action-offline-mode',
];

/** A timeout for tests that play several runs on a loaded machine. */
export const SLOW = 600_000;

const flags = (flag, values) => Object.entries(values).map(([name, value]) => `${flag}=${name}=${String(value)}`);

/**
 * act drops the rest of a run when a called workflow fails, `always()` or not. This lets it play the report job as it
 * is installed, after jobs that do nothing but end with the given results.
 */
function keepReportOnly(checkout, results) {
  const file = '.github/workflows/sweep-stages.yml';
  const { jobs, ...rest } = parse(checkout.read(file));
  const replayed = jobs.report.needs.map((id) => [
    id,
    {
      if: String(id in results),
      'runs-on': 'ubuntu-latest',
      outputs: id === 'plan' ? { plan: '.sweepgate/plan.json' } : {},
      steps: [{ run: `test ${results[id]} = success` }],
    },
  ]);
  checkout.write(file, stringify({ ...rest, jobs: { ...Object.fromEntries(replayed), report: jobs.report } }));
}

/** Gives the fake GitHub what a run has uploaded so far. */
function publishArtifacts({ github }, run) {
  const names = readdirSync(run.artifacts);
  github.artifacts = github.artifacts.filter(({ runId, name }) => runId !== run.id || !names.includes(name));
  for (const name of names) {
    const folder = localFiles(path.join(run.artifacts, name));
    github.addArtifact(run.id, name, Object.fromEntries(folder.list('.').map((file) => [file, folder.read(file)])));
  }
  return names;
}

/**
 * Plays one of a site's runs under act, with the workflows that `init` installed. `jobs` has those that ran, as
 * `{ id, name, result }` in the order in which they ended. `clusterEnv` reaches only the jobs on a cluster's runners.
 */
export async function act(site, run, { workflow = run.workflow, clusterEnv = {}, secrets = {}, reportAfter } = {}) {
  const home = scratchFolder();
  run.artifacts ??= path.join(home, 'artifacts');
  mkdirSync(run.artifacts, { recursive: true });
  writeFileSync(path.join(home, 'event.json'), JSON.stringify(run.payload));
  const own = site.envOf(run);
  const checkout = Repo.clone(site.repo.dir, '--no-checkout');
  checkout.git('checkout', '-q', own.GITHUB_SHA, '--', '.github/workflows');
  if (reportAfter) keepReportOnly(checkout, reportAfter);
  const onCluster = Object.entries({ RUNNER_NAME: 'local_0', ...clusterEnv }).map(
    ([name, value]) => `${name}=${value}`,
  );
  const env = {
    ...own,
    STAND_IN_ORIGIN: `file://${site.repo.dir}`,
    STAND_IN_SHA: own.GITHUB_SHA,
    STAND_IN_ARTIFACTS: run.artifacts,
    STAND_IN_CLUSTER_ENV: Buffer.from(onCluster.join('\n')).toString('base64'),
  };
  const standIns = Object.entries(STAND_INS).map(
    ([name, version]) =>
      `--local-repository=actions/${name}@${version}=${ROOT}/test/workflows/support/stand-ins/${name}`,
  );
  const args = [
    run.event,
    `--directory=${checkout.dir}`,
    `--workflows=.github/workflows/${workflow}`,
    `--eventpath=${home}/event.json`,
    '--json',
    '--no-skip-checkout',
    ...OFFLINE,
    ...standIns,
    ...RUNNERS.map((label) => `--platform=${label}=-self-hosted`),
    ...flags('--env', env),
    ...flags('--secret', { GITHUB_TOKEN: TOKENS.actions, ...secrets }),
  ];
  const listAll = (request, proceed) => {
    if (request.params.run_id === String(run.id) && run.status !== 'completed') publishArtifacts(site, run);
    return proceed();
  };
  site.github.interceptors = site.github.interceptors.filter(({ handle }) => handle.name !== 'listAll');
  site.github.intercept('actions/list-workflow-run-artifacts', listAll, Infinity);
  const child = spawn('act', args, {
    env: { PATH: process.env.PATH, HOME: home, ACT_DISABLE_VERSION_CHECK: '1' },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: 280_000,
  });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const lines = (stdout + stderr).split('\n').map((line) => (line.startsWith('{') ? JSON.parse(line) : { msg: line }));
  const log = lines.map(({ job = '', msg }) => `${job.trim()}| ${msg.trimEnd()}`).join('\n');
  // For whoever has to find out why a job failed.
  if (process.env.SWEEPGATE_TEST_LOG) writeFileSync(process.env.SWEEPGATE_TEST_LOG, log);
  // A job that only calls a workflow has no steps, and is left out.
  const stepped = new Set(lines.filter(({ step }) => step).map(({ job }) => job));
  const jobs = lines
    .filter(({ job, jobResult }) => stepped.has(job) && ['success', 'failure'].includes(jobResult))
    .map(({ jobID, matrix, jobResult }) => ({ id: jobID, name: matrix?.name ?? jobID, result: jobResult }));
  site.github.endRun(run.id, status === 0 ? 'success' : 'failure');
  const artifacts = publishArtifacts(site, run);
  const artifact = (name, file) => JSON.parse(new Repo(run.artifacts).read(`${name}/${file}`));
  return { status, jobs, ran: jobs.map(({ id, result }) => `${id} ${result}`), log, artifact, artifacts };
}
