import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { parse, stringify } from 'yaml';
import { digestOfBytes } from '../../../src/core/digest.ts';
import { TOKENS } from '../../support/github/server.ts';
import { Repo, ROOT } from '../../support/repo.ts';
import { scratchFolder } from '../../support/scratch.ts';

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
function keepReportOnly(checkout, results, planDigest) {
  const file = '.github/workflows/sweep-stages.yml';
  const { jobs, ...rest } = parse(checkout.read(file));
  const replayed = jobs.report.needs.map((id) => [
    id,
    {
      if: String(id in results),
      'runs-on': 'ubuntu-latest',
      outputs: id === 'plan' ? { plan: '.sweepgate/plan.json', 'plan-digest': planDigest } : {},
      steps: [{ run: `test ${results[id]} = success` }],
    },
  ]);
  checkout.write(file, stringify({ ...rest, jobs: { ...Object.fromEntries(replayed), report: jobs.report } }));
}

/** Puts the workflows into the checkout that act reads. act refuses `deployment`, which GitHub's own parser knows. */
function workflowsFor(checkout, commit) {
  checkout.git('checkout', '-q', commit, '--', '.github/workflows');
  for (const name of readdirSync(checkout.path('.github/workflows'))) {
    const file = `.github/workflows/${name}`;
    checkout.write(file, checkout.read(file).replaceAll(', deployment: false', ''));
  }
}

/** Each `uses` of one of GitHub's actions, by its tag or its commit. */
function standIns(site) {
  const found = site.repo.git('grep', '-ohE', 'uses: actions/[a-z-]+@[0-9a-z]+', 'main', '--', '.github/*.yml');
  return [...new Set<string>(found.match(/actions\S+/g))].map(
    (uses) => `--local-repository=${uses}=${ROOT}/test/workflows/support/stand-ins/${/\/(.*)@/.exec(uses)[1]}`,
  );
}

/**
 * Plays one of a site's runs under act, with the workflows that `init` installed. `jobs` has those that ran, as
 * `{ id, name, result }` in the order in which they ended. `clusterEnv` reaches only the jobs on a cluster's runners.
 */
export async function act(site, run, { workflow = run.workflow, clusterEnv = {}, secrets = {}, reportAfter } = {}) {
  const home = scratchFolder();
  const { github } = site;
  site.workspaces ??= scratchFolder();
  writeFileSync(path.join(home, 'event.json'), JSON.stringify(run.payload));
  const own = site.envOf(run);
  const checkout = Repo.clone(site.repo.dir, '--no-checkout');
  workflowsFor(checkout, own.GITHUB_SHA);
  const files = (name) => github.filesOf(run.id, name);
  if (reportAfter) keepReportOnly(checkout, reportAfter, digestOfBytes(files('sweepgate-plan')['plan.json']));
  const onCluster = Object.entries({ RUNNER_NAME: 'local_0', ...clusterEnv }).map(
    ([name, value]) => `${name}=${value}`,
  );
  const env = {
    ...own,
    STAND_IN_ORIGIN: `file://${site.repo.dir}`,
    STAND_IN_SHA: own.GITHUB_SHA,
    ...github.service.envOf(run),
    STAND_IN_WORKSPACES: site.workspaces,
    STAND_IN_CLIENT: `${ROOT}/node_modules/@actions/artifact/lib/artifact.js`,
    STAND_IN_CLUSTER_ENV: Buffer.from(onCluster.join('\n')).toString('base64'),
  };
  const args = [
    run.event,
    `--directory=${checkout.dir}`,
    `--workflows=.github/workflows/${workflow}`,
    `--eventpath=${home}/event.json`,
    '--json',
    '--no-skip-checkout',
    ...OFFLINE,
    ...standIns(site),
    ...RUNNERS.map((label) => `--platform=${label}=-self-hosted`),
    ...flags('--env', env),
    ...flags('--secret', { GITHUB_TOKEN: TOKENS.actions, ...secrets }),
  ];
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
  const artifacts = github.artifacts.filter(({ runId }) => runId === run.id).map(({ name }) => name);
  const artifact = (name, file) => JSON.parse(files(name)[file]);
  return { status, jobs, ran: jobs.map(({ id, result }) => `${id} ${result}`), log, files, artifact, artifacts };
}
