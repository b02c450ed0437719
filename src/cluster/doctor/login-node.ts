// What `doctor` can find out without a job.
import path from 'node:path';
import { formatBytes, shortened } from '../../core/wording.ts';
import type { Demand } from '../capacity/demands.ts';
import { judgeBySinfo } from '../capacity/sinfo.ts';
import type { CapacityVerdict } from '../capacity/verdict.ts';
import { batchOf } from '../drivers/slurm.ts';
import { targetEnvironment } from '../launch/environment.ts';
import { homeOf, hostPath, type Assignment, type Launch, type LaunchDir } from '../launch/launch.ts';
import { Execution } from '../run/execution.ts';
import { LaunchRecord } from '../run/launch-record.ts';
import type { RunSession } from '../run/session.ts';
import { isPerNode } from '../runtimes/stage-script.ts';
import { runtimeOf } from '../runtimes/table.ts';
import { failed, ok, skipped, warned, type DoctorLine } from './line.ts';

/** An engine's image takes up to 30 GiB, and an import needs that twice. */
const ROOM_FOR_AN_IMAGE = 60 * 2 ** 30;
const LINES_SHOWN = 3;

type Command = Pick<Launch, 'argv'> & Partial<Pick<Launch, 'files'>>;

/** Runs a short command with the cluster's variables. Gives the first lines that it printed. */
async function ask(
  session: RunSession,
  assignment: Assignment,
  build: (dir: LaunchDir) => Command,
): Promise<{ hasPassed: boolean; text: string }> {
  const { plan, host, target } = assignment;
  const record = LaunchRecord.open(session);
  try {
    const launch = {
      setup: [],
      files: {},
      ...build(record),
      cwd: record.folder,
      env: targetEnvironment(host, plan.settings, target),
    };
    const exit = await new Execution(session, record, plan.settings.launch, { say() {} }).process(launch, 1);
    const text = record.logText().trim().split('\n').slice(0, LINES_SHOWN).join('\n');
    return { hasPassed: exit.verdict === 'passed', text: text || (exit.verdict === 'passed' ? '' : exit.reason.en) };
  } finally {
    await record.close();
  }
}

export async function checkTool(
  session: RunSession,
  assignment: Assignment,
  [program, ...args]: [string, ...string[]],
  fix: string,
): Promise<DoctorLine> {
  if (!assignment.locate(program)) return failed(program, 'not on PATH', fix);
  // Some programs exit with an error after they print their version.
  const { text } = await ask(session, assignment, () => ({ argv: [program, ...args] }));
  return ok(program, shortened(text.replace(/\n.*/s, ''), 100));
}

export async function checkPlugin(session: RunSession, assignment: Assignment): Promise<DoctorLine[]> {
  const { plugin } = runtimeOf(assignment.target);
  if (!plugin) return [];
  const { hasPassed, text } = await ask(session, assignment, () => ({ argv: ['srun', plugin.option, '--version'] }));
  const fix = `have ${plugin.name} installed on this machine and on the nodes, or choose another \`runtime\` in the settings`;
  return [hasPassed ? ok('plugin', plugin.name) : failed('plugin', `srun lacks ${plugin.name}\n${text}`, fix)];
}

const PARTITION_FIXES: Record<NonNullable<CapacityVerdict['blocker']>, string> = {
  'partition-missing': 'set `slurm.partition` in the runners file to one that `sinfo` lists',
  'partition-not-up': 'ask an operator to bring the partition up, or set another `slurm.partition` in the runners file',
  'partition-limit': "lower the jobs' nodes or `jobs.time-limit-minutes`, or set another `slurm.partition`",
  'reservation-missing': 'name a current reservation in `slurm.salloc-args`, or none',
};

export async function checkPartition({ ports }: RunSession, { plan }: Assignment, demand: Demand): Promise<DoctorLine> {
  const check = `partition ${demand.partition ?? '(default)'}`;
  const { verdict, reason, blocker } = await judgeBySinfo(ports.slurm, demand, plan.settings.capacity);
  if (verdict === 'ready' || verdict === 'busy') return ok(check, `${verdict}: ${reason.en}`);
  const otherwise =
    verdict === 'unknown'
      ? 'run this on a login node on which `sinfo` answers'
      : 'see why nodes are out of service with `sinfo -R`, or ask for less';
  return failed(check, reason.en, blocker ? PARTITION_FIXES[blocker] : otherwise);
}

/** Asks Slurm whether it would take the job, without submitting it. */
export async function checkSubmission(session: RunSession, assignment: Assignment): Promise<DoctorLine> {
  const { hasPassed, text } = await ask(session, assignment, (dir) => {
    const { argv, files } = batchOf(assignment, dir, {}, ['true']);
    return { files, argv: argv.toSpliced(1, 0, '--test-only') };
  });
  const check = 'sbatch --test-only';
  if (hasPassed) return ok(check, `Slurm would take ${assignment.job.name}`);
  const fix = 'correct `partition`, `account`, `gres` and `salloc-args` under `slurm` in the runners file';
  return failed(check, `Slurm refuses ${assignment.job.name}\n${text}`, fix);
}

export function checkSpace({ ports }: RunSession, { target, host }: Assignment): DoctorLine {
  const check = 'space for images';
  const squash = target.facts.slurm?.squash;
  if (!squash) return skipped(check, 'no `slurm.squash` is set, so the nodes pull images themselves');
  const folder = path.resolve(hostPath(squash.dir, homeOf(host)));
  if (isPerNode(squash)) return skipped(check, `each node has its own ${folder}`);
  const free = ports.workspaces.freeBytes(folder);
  const found = `${formatBytes(free)} free for ${folder}`;
  const fix = 'remove unused images with `sweepgate stage --prune`, or move `squash.dir`';
  return free < ROOM_FOR_AN_IMAGE
    ? warned(check, `${found}, which may be too little for one import`, fix)
    : ok(check, found);
}
