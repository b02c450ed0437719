import { distinctBy } from '../../core/collections.ts';
import { InputError, ServiceError } from '../../core/failures.ts';
import { pluralize } from '../../core/wording.ts';
import { partToRun } from '../../plan/carried.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Squash } from '../../project/runners/cluster.schema.ts';
import { controlsOf, jobsOn } from '../controls.ts';
import { redactor, targetEnvironment } from '../launch/environment.ts';
import type { LaunchExit } from '../launch/exits.ts';
import { imagesOf } from '../launch/images.ts';
import { homeOf, shellLine, type Assignment, type Launch } from '../launch/launch.ts';
import { checkClusterIds } from '../launch/target.ts';
import { assign } from '../run/assign.ts';
import { Execution } from '../run/execution.ts';
import { LaunchRecord } from '../run/launch-record.ts';
import type { RunSession } from '../run/session.ts';
import { isPerNode, NOT_STAGED, stageCommand, stageFiles, stageMinutes, TRY_LATER } from '../runtimes/stage-script.ts';
import { runtimeOf } from '../runtimes/table.ts';
import { batchLaunch } from '../slurm/sbatch.ts';
import { clean } from './clean.ts';

const LINES_SHOWN = 8;

export interface StagedImage {
  cluster: string | null;
  image: string;
  uri: string;
  file: string;
  import: Squash['import'];
}

interface NeededImage extends StagedImage {
  squash: Squash;
  /** A job that needs it, whose cluster and partition the import uses. */
  assignment: Assignment;
}

function neededImages({ context }: RunSession, assignments: Assignment[]): NeededImage[] {
  const needs = assignments.flatMap((assignment) => {
    const { job, target, recipe, host } = assignment;
    const squash = target.facts.slurm?.squash;
    if (!squash) return [];
    if (squash.import === 'submit-host' && isPerNode(squash))
      throw new InputError(
        `\`submit-host\` can't fill the node-local ${squash.dir} of ${target.cluster}; use \`all-nodes\``,
      );
    const runtime = runtimeOf(target);
    return imagesOf(job, target, recipe).map((image): NeededImage => {
      const uri = runtime.importAddress(image);
      const file = runtime.stagedFile(image, squash, homeOf(host));
      return { cluster: target.cluster ?? null, image, uri, file, import: squash.import, squash, assignment };
    });
  });
  const unstaged = assignments.filter(({ target }) => !target.facts.slurm?.squash);
  const names = new Set(unstaged.map(({ target, job }) => target.cluster ?? job.row.runner));
  if (names.size > 0) context.log.notice(`images not staged on ${[...names].join(', ')}: no \`slurm.squash\` is set`);
  return distinctBy(needs, ({ cluster, file }) => `${cluster} ${file}`);
}

/** Runs the staging script here or on a compute node. */
async function runScript(session: RunSession, need: NeededImage, onNode: boolean): Promise<[LaunchExit, string]> {
  const { assignment, image, squash } = need;
  const { plan, target, host } = assignment;
  const record = LaunchRecord.open(session);
  try {
    const argv = stageCommand(assignment, record, image, squash);
    const files = stageFiles(assignment, record);
    const env = targetEnvironment(host, plan.settings, target);
    const here: Launch = { setup: [], files, argv, cwd: record.folder, env };
    const minutes = stageMinutes(squash);
    const redact = redactor(host, plan.settings.launch.secrets);
    const say = (news: string): void => session.context.log.info(redact(news));
    const isQuiet = squash.import === 'pre-staged';
    // An import writes to its log only when it has ended.
    const settings = { ...plan.settings.launch, 'silence-minutes': undefined };
    const execution = new Execution(session, record, settings, { say, show: isQuiet ? undefined : say });
    let exit: LaunchExit;
    if (onNode) {
      const allocation = { subject: 'stage', nodes: 1, gpus: 0, minutes };
      const batch = batchLaunch(assignment, allocation, record, { ...here, commands: [argv] });
      // Accept a shorter time limit if the partition does not allow ours.
      batch.argv.splice(1, 0, '--time-min=10');
      exit = await execution.sbatch({ ...batch, files: { ...files, ...batch.files } }, minutes);
    } else {
      exit = await execution.process(here, minutes);
    }
    execution.showNewLines(true);
    return [exit, redact(record.logText()).trim().split('\n').slice(-LINES_SHOWN).join('\n')];
  } finally {
    await record.close();
  }
}

/** Returns a message if the image is missing and we may not import it. Other failures are thrown. */
async function stageOne(session: RunSession, need: NeededImage): Promise<string | undefined> {
  const { squash, image, file, uri } = need;
  const onNode = isPerNode(squash) || squash.import === 'compute';
  if (onNode && !isPerNode(squash) && session.context.files.exists(file)) {
    // The file is visible from this machine. If it is complete, no job has to wait in the queue.
    const [check] = await runScript(session, { ...need, squash: { ...squash, import: 'pre-staged' } }, false);
    if (check.verdict === 'passed') return undefined;
  }
  const [exit, log] = await runScript(session, need, onNode);
  if (exit.verdict === 'passed') return undefined;
  const { target } = need.assignment;
  const command = runtimeOf(target).importLine(shellLine([file]), shellLine([uri]), target.facts.arch);
  if (exit.exitCode === NOT_STAGED) return `${file} is missing or damaged; import it with\n  ${command}`;
  const message = `can't stage ${image} as ${file}: ${exit.reason.en}\n${log}`.trim();
  throw exit.exitCode === TRY_LATER ? new ServiceError(message) : new InputError(message);
}

/** Checks or imports every image that these jobs need, each once. */
export async function stageImages(
  session: RunSession,
  assignments: Assignment[],
  dryRun = false,
): Promise<StagedImage[]> {
  const needs = neededImages(session, assignments);
  const missing: string[] = [];
  for (const need of dryRun ? [] : needs.filter(({ squash }) => squash.import !== 'unchecked')) {
    const fault = await stageOne(session, need);
    if (fault === undefined) session.context.log.info(`${need.image} is staged as ${need.file}`);
    else missing.push(fault);
  }
  if (missing.length > 0)
    throw new InputError(
      `no job was started, since the cluster lacks ${pluralize(missing.length, 'pre-staged image')}:\n${missing.join('\n')}`,
    );
  return needs.map(({ squash: _squash, assignment: _assignment, ...staged }) => staged);
}

/** Stages a plan's images on the clusters named, or on all that its labels reach. */
export async function stage(
  session: RunSession,
  whole: Plan,
  options: { clusters?: string[]; dryRun?: boolean },
): Promise<StagedImage[]> {
  const plan = partToRun(whole);
  checkClusterIds(plan, options.clusters);
  if (!options.dryRun) await clean(session, { sparesJobs: true });
  const clusters = options.clusters ?? controlsOf(plan).map(({ cluster }) => cluster);
  const placed = clusters.flatMap((cluster) =>
    jobsOn(plan, cluster).map((job) => assign(session, plan, job, { cluster })),
  );
  const withoutCluster = options.clusters ? [] : plan.jobs.filter((job) => job.clusters.length === 0);
  return stageImages(
    session,
    [...placed, ...withoutCluster.map((job) => assign(session, plan, job, {}))],
    options.dryRun,
  );
}
