import { quote } from 'shell-quote';
import type { Bilingual } from '../../core/diagnostic.ts';
import { ARTIFACTS, GATE_ARTIFACT_PREFIX } from '../../core/names.ts';
import { valueAt, type Value } from '../../core/values.ts';
import { artifactFile, type Artifact, type GitHub, type PullRequest, type WorkflowRun } from '../../ports/github.ts';
import { readSummary } from '../../results/report/summary.ts';
import { findRun, startRun } from '../dispatch/start.ts';
import { gateEntries, LARGEST_GATE_FILE } from '../sweep/conclude.ts';
import type { RefreshContext } from './context.ts';
import type { Candidate, Progress, SmokeResult } from './progress.schema.ts';
import { CANCELLED } from './steps.ts';

/** Which cause decides when jobs failed for several. */
const WORST_FIRST = ['blocking', 'workload', 'unknown', 'transient'] as const;

/** The same after a restart, so that a run is found rather than sent twice. */
const dispatchId = (pull: PullRequest, { smokes }: Progress): string =>
  `refresh-${pull.number}-${smokes.length}-${smokes.at(-1)?.commit.slice(0, 12)}`;

/** Dispatches the last smoke of `progress`. */
export function sendSmoke(
  { github, log }: RefreshContext,
  pull: PullRequest,
  { config }: Candidate,
  progress: Progress,
): Promise<number> {
  const inputs = {
    'test-name': `smoke ${config}`,
    ref: progress.smokes.at(-1)?.commit ?? '',
    'generate-cli-command': quote(['test-config', '--config-keys', config, '--smoke']),
    'fail-fast': 'true',
    'klaud-run': 'true',
    pr: String(pull.number),
  };
  return startRun(github, { inputs, dispatchId: dispatchId(pull, progress) }, log);
}

/** The run of the last smoke, while that has no result. */
export async function smokeRun(
  github: GitHub,
  pull: PullRequest,
  progress: Progress,
): Promise<WorkflowRun | undefined> {
  const last = progress.smokes.at(-1);
  if (!last || last.result) return undefined;
  const noted = last.run === undefined ? undefined : await github.runs.get(last.run);
  return noted ?? findRun(github, dispatchId(pull, progress), pull.createdAt);
}

/** Its smokes, which someone may have re-run, and whatever its branch started. */
export async function activeRuns(github: GitHub, pull: PullRequest, { smokes }: Progress): Promise<number[]> {
  const onBranch = await github.runs.list({ branch: pull.head.ref, createdSince: pull.createdAt });
  const runs = onBranch.filter(({ head }) => head.repo === pull.head.repo);
  for (const { run: id, result } of smokes) {
    const run = id === undefined || result?.kind === 'deferred' ? undefined : await github.runs.get(id);
    if (run) runs.push(run);
  }
  return runs.filter(({ status }) => status !== 'completed').map(({ id }) => id);
}

/** What the run's own capacity gates said. */
async function gateVerdicts(github: GitHub, artifacts: Artifact[]): Promise<unknown[]> {
  const clusters: Value[] = [];
  for (const artifact of artifacts.filter(({ name }) => name.startsWith(GATE_ARTIFACT_PREFIX))) {
    for (const [file, bytes] of await github.artifacts.download(artifact, { limit: LARGEST_GATE_FILE }))
      clusters.push(...gateEntries(file, bytes));
  }
  return clusters.map((cluster) => valueAt(cluster, 'verdict'));
}

/** The result of a smoke that failed without a cause from its report. */
export const unexplained = (id: string, summary: Bilingual): Omit<SmokeResult, 'at'> => ({
  kind: 'unknown',
  cause: { id, summary },
});

/** What an ended run says about the candidate. */
export async function resultOf(github: GitHub, id: number): Promise<Omit<SmokeResult, 'at'>> {
  const run = await github.runs.get(id);
  const artifacts = (await github.artifacts.list(id)).filter(({ expired }) => !expired);
  const report = artifacts.find(({ name }) => name === ARTIFACTS.report.name);
  const bytes = report && (await artifactFile(github, report, ARTIFACTS.report.file));
  const summary = bytes && readSummary(`the report of run ${id}`, bytes);
  if (run?.conclusion === 'success' && summary?.verdict === 'passed') return { kind: 'passed' };

  const [cause] = WORST_FIRST.flatMap((kind) => summary?.causes.filter((found) => found.class === kind) ?? []);
  if (cause) return { kind: cause.class, cause: { id: cause.id, summary: cause.summary, step: cause.step } };
  if (run?.conclusion === 'cancelled') return unexplained(CANCELLED, { en: 'the run was cancelled', zh: '运行已取消' });
  if (summary)
    return unexplained('results', { en: 'its results did not pass; see the report', zh: '结果未通过，详见报告' });

  const verdicts = await gateVerdicts(github, artifacts);
  if (verdicts.includes('impossible')) {
    const summary = {
      en: 'a job needs more nodes than its cluster has in service',
      zh: '任务所需节点数超过了集群的可用节点数',
    };
    return { kind: 'blocking', cause: { id: 'capacity', summary } };
  }
  if (verdicts.some((verdict) => verdict !== 'ready')) return { kind: 'deferred' };
  return unexplained('no-report', { en: 'the run left no report; see its log', zh: '运行没有留下报告，请查看其日志' });
}
