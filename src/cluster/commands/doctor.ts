import { greatest, least } from 'd3-array';
import { groupBy } from '../../core/collections.ts';
import { awaitResult, Failure, InputError, toResult, UsageError } from '../../core/failures.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { demandsOf } from '../capacity/demands.ts';
import { controlsOf, jobsOn } from '../controls.ts';
import { failed, hasFailed, ok, skipped, type DoctorLine } from '../doctor/line.ts';
import { checkPartition, checkPlugin, checkSpace, checkSubmission, checkTool } from '../doctor/login-node.ts';
import { probe } from '../doctor/probe.ts';
import { isContained } from '../drivers/slurm.ts';
import { driverOf } from '../drivers/table.ts';
import type { Assignment } from '../launch/launch.ts';
import { checkClusterIds } from '../launch/target.ts';
import { assign, checkLaunch } from '../run/assign.ts';
import type { RunSession } from '../run/session.ts';
import { runtimeOf } from '../runtimes/table.ts';
import { partitionOf } from '../slurm/sbatch.ts';
import { stageImages } from './stage.ts';

const SLURM_TOOLS = ['sbatch', 'srun', 'squeue', 'scancel', 'scontrol', 'sinfo'];

/** One machine reaches one Slurm, so only one cluster is checked. */
function jobsToCheck(session: RunSession, plan: Plan, asked: string | undefined): [Assignment, ...Assignment[]] {
  checkClusterIds(plan, asked === undefined ? [] : [asked]);
  const [only, ...others] = controlsOf(plan).map(({ cluster }) => cluster);
  if (asked === undefined && others.length > 0)
    throw new UsageError(`name this machine's cluster with --cluster: ${[only, ...others].join(', ')}`);
  const cluster = asked ?? only;
  const jobs = cluster === undefined ? plan.jobs : jobsOn(plan, cluster);
  const [first, ...rest] = jobs.map((job) => assign(session, plan, job, { cluster }));
  if (!first)
    throw new InputError(`no config runs on ${cluster ?? 'a cluster'}, so there is no job to try; add one first`);
  return [first, ...rest];
}

/** What `run` checks before it starts anything, for one job of each launcher. */
function launcherLines(session: RunSession, assignments: Assignment[]): DoctorLine[] {
  const kinds = groupBy(assignments, ({ target }) => [target.driver, ...(target.command ?? [])].join(' '));
  return [...kinds].map(([kind, [assignment]]) => {
    const { error } = toResult(Failure, () => checkLaunch(session, assignment));
    return error
      ? failed('launcher', error.message, {
          en: 'correct `launch` or `clusters` in the settings',
          zh: '请更正设置中的 `launch` 或 `clusters`',
        })
      : ok('launcher', kind);
  });
}

/** A recipe always runs in containers. The probe takes the place of the job's command. */
const asProbe = (assignment: Assignment): Assignment =>
  assignment.target.runs === 'recipe'
    ? { ...assignment, target: { ...assignment.target, container: 'always' } }
    : assignment;

function withoutContainer({ target, ...rest }: Assignment): Assignment {
  const facts = { ...target.facts, slurm: { ...target.facts.slurm, squash: undefined } };
  return { ...rest, target: { ...target, facts, container: 'never' } };
}

/** The checks of one partition and runtime. A job that can't have its container still checks the node. */
async function jobLines(
  session: RunSession,
  assignments: [Assignment, ...Assignment[]],
  queueMinutes: number,
): Promise<DoctorLine[]> {
  const size = ({ job }: Assignment): number => job.nodes * 1e6 + job.gpus;
  const submission = await checkSubmission(session, greatest(assignments, size) ?? assignments[0]);
  const contained = least(assignments.filter(isContained), size);
  const lines = [submission];
  if (contained) {
    const { program, version } = runtimeOf(contained.target);
    const squash = contained.target.facts.slurm?.squash;
    lines.push(...(await checkPlugin(session, contained)), checkSpace(session, contained));
    if (squash?.import === 'submit-host')
      lines.push(
        await checkTool(session, contained, [program, version], {
          en: 'install it here, or set `squash.import: compute`',
          zh: '请在本机安装，或设置 `squash.import: compute`',
        }),
      );
    if (squash && squash.import !== 'unchecked' && !hasFailed(submission)) {
      const { error } = await awaitResult(stageImages(session, [contained]));
      const fix = {
        en: 'correct what the message names, and try it with `sweepgate stage`',
        zh: '请按提示解决问题，再用 `sweepgate stage` 重试',
      };
      lines.push(
        error
          ? failed('image', error.message, fix)
          : ok('image', { en: `${contained.job.row.image} is staged`, zh: `${contained.job.row.image} 已预置` }),
      );
    }
  }
  if (hasFailed(submission))
    return [...lines, skipped('job', { en: 'Slurm would refuse it', zh: 'Slurm 不会接受该任务' })];
  const smallest = contained ?? least(assignments, size) ?? assignments[0];
  return [
    ...lines,
    ...(await probe(session, lines.some(hasFailed) ? withoutContainer(smallest) : smallest, queueMinutes)),
  ];
}

/** Checks that a cluster can run the jobs of `plan`, which has those of all configs. */
export async function doctor(
  session: RunSession,
  plan: Plan,
  options: { cluster?: string; queueMinutes: number },
): Promise<DoctorLine[]> {
  const all = jobsToCheck(session, plan, options.cluster);
  const [first] = all;
  const lines = launcherLines(session, all);
  // A launcher may submit its own jobs to a cluster that the runners file describes.
  const onSlurm = all.filter(({ target }) => driverOf(target).usesSlurm || target.facts.slurm).map(asProbe);
  if (onSlurm.length === 0)
    return [
      ...lines,
      skipped('Slurm', { en: 'these jobs run as processes of this machine', zh: '这些任务以本机进程的方式运行' }),
    ];

  const fix = {
    en: "run this on a login node, with Slurm's commands on PATH",
    zh: '请在登录节点上运行，并确保 PATH 中有 Slurm 命令',
  };
  const tools = await Promise.all(SLURM_TOOLS.map((tool) => checkTool(session, first, [tool, '--version'], fix)));
  lines.push(...tools);
  if (tools.some(hasFailed)) return lines;

  const { cluster } = first.target;
  const demands = demandsOf(
    { ...plan, jobs: onSlurm.map(({ job }) => job) },
    cluster === undefined ? undefined : [cluster],
  );
  const partitions = await Promise.all(demands.map((demand) => checkPartition(session, first, demand)));
  lines.push(...partitions);
  if (partitions.some(hasFailed)) return [...lines, skipped('job', { en: 'it would not start', zh: '任务无法启动' })];

  const groups = groupBy(onSlurm, ({ job, target }) => `${partitionOf(job, target)} ${target.runtime}`);
  for (const group of groups.values()) lines.push(...(await jobLines(session, group, options.queueMinutes)));
  return lines;
}
