// What `doctor` can find out without a job.
import path from 'node:path';
import type { Bilingual } from '../../core/diagnostic.ts';
import { formatBytes, joinTexts, shortened } from '../../core/wording.ts';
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
import { failed, NOT_ON_PATH, ok, skipped, warned, type DoctorLine } from './line.ts';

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
  fix: Bilingual,
): Promise<DoctorLine> {
  if (!assignment.locate(program)) return failed(program, NOT_ON_PATH, fix);
  // Some programs exit with an error after they print their version.
  const { text } = await ask(session, assignment, () => ({ argv: [program, ...args] }));
  return ok(program, shortened(text.replace(/\n.*/s, ''), 100));
}

export async function checkPlugin(session: RunSession, assignment: Assignment): Promise<DoctorLine[]> {
  const { plugin } = runtimeOf(assignment.target);
  if (!plugin) return [];
  const { hasPassed, text } = await ask(session, assignment, () => ({ argv: ['srun', plugin.option, '--version'] }));
  const fix = {
    en: `have ${plugin.name} installed on this machine and on the nodes, or choose another \`runtime\` in the settings`,
    zh: `请在本机和各节点上安装 ${plugin.name}，或在设置中改用其他 \`runtime\``,
  };
  return [
    hasPassed
      ? ok('plugin', plugin.name)
      : failed('plugin', { en: `srun lacks ${plugin.name}\n${text}`, zh: `srun 缺少 ${plugin.name}\n${text}` }, fix),
  ];
}

const PARTITION_FIXES: Record<NonNullable<CapacityVerdict['blocker']>, Bilingual> = {
  'partition-missing': {
    en: 'set `slurm.partition` in the runners file to one that `sinfo` lists',
    zh: '请将 runners.yaml 中的 `slurm.partition` 设为 `sinfo` 列出的分区',
  },
  'partition-not-up': {
    en: 'ask an operator to bring the partition up, or set another `slurm.partition` in the runners file',
    zh: '请运维人员启用该分区，或在 runners.yaml 中改用其他 `slurm.partition`',
  },
  'partition-limit': {
    en: "lower the jobs' nodes or `jobs.time-limit-minutes`, or set another `slurm.partition`",
    zh: '请减少任务的节点数、调低 `jobs.time-limit-minutes`，或改用其他 `slurm.partition`',
  },
  'reservation-missing': {
    en: 'name a current reservation in `slurm.salloc-args`, or none',
    zh: '请在 `slurm.salloc-args` 中指定仍然有效的预留，或不指定预留',
  },
};

export async function checkPartition({ ports }: RunSession, { plan }: Assignment, demand: Demand): Promise<DoctorLine> {
  const check = `partition ${demand.partition ?? '(default)'}`;
  const { verdict, reason, blocker } = await judgeBySinfo(ports.slurm, demand, plan.settings.capacity);
  if (verdict === 'ready' || verdict === 'busy')
    return ok(check, { en: `${verdict}: ${reason.en}`, zh: `${verdict}：${reason.zh}` });
  const otherwise =
    verdict === 'unknown'
      ? { en: 'run this on a login node on which `sinfo` answers', zh: '请在能使用 `sinfo` 的登录节点上运行' }
      : {
          en: 'see why nodes are out of service with `sinfo -R`, or ask for less',
          zh: '请用 `sinfo -R` 查看节点不可用的原因，或减少申请的资源',
        };
  return failed(check, reason, blocker ? PARTITION_FIXES[blocker] : otherwise);
}

/** Asks Slurm whether it would take the job, without submitting it. */
export async function checkSubmission(session: RunSession, assignment: Assignment): Promise<DoctorLine> {
  const { hasPassed, text } = await ask(session, assignment, (dir) => {
    const { argv, files } = batchOf(assignment, dir, {}, ['true']);
    return { files, argv: argv.toSpliced(1, 0, '--test-only') };
  });
  const check = 'sbatch --test-only';
  if (hasPassed)
    return ok(check, { en: `Slurm would take ${assignment.job.name}`, zh: `Slurm 可以接受 ${assignment.job.name}` });
  const fix = {
    en: 'correct `partition`, `account`, `gres` and `salloc-args` under `slurm` in the runners file',
    zh: '请更正 runners.yaml 中 `slurm` 下的 `partition`、`account`、`gres` 和 `salloc-args`',
  };
  return failed(
    check,
    { en: `Slurm refuses ${assignment.job.name}\n${text}`, zh: `Slurm 拒绝了 ${assignment.job.name}\n${text}` },
    fix,
  );
}

export function checkSpace({ ports }: RunSession, { target, host }: Assignment): DoctorLine {
  const check = 'space for images';
  const squash = target.facts.slurm?.squash;
  if (!squash)
    return skipped(check, {
      en: 'no `slurm.squash` is set, so the nodes pull images themselves',
      zh: '未设置 `slurm.squash`，镜像由各节点自行拉取',
    });
  const folder = path.resolve(hostPath(squash.dir, homeOf(host)));
  if (isPerNode(squash))
    return skipped(check, { en: `each node has its own ${folder}`, zh: `每个节点都有各自的 ${folder}` });
  const free = ports.workspaces.freeBytes(folder);
  const found = { en: `${formatBytes(free)} free for ${folder}`, zh: `${folder} 剩余 ${formatBytes(free)}` };
  const fix = {
    en: 'remove unused images with `sweepgate stage --prune`, or move `squash.dir`',
    zh: '请用 `sweepgate stage --prune` 清理不再使用的镜像，或更换 `squash.dir`',
  };
  return free < ROOM_FOR_AN_IMAGE
    ? warned(
        check,
        joinTexts([found, { en: 'which may be too little for one import', zh: '可能不够导入一个镜像' }], ', ', '，'),
        fix,
      )
    : ok(check, found);
}
