import path from 'node:path';
import { inBothLanguages, pluralize } from '../../core/wording.ts';
import { triage } from '../../results/triage/triage.ts';
import { batchOf, isContained, volumesOf } from '../drivers/slurm.ts';
import { jobEnvironment } from '../launch/environment.ts';
import type { LaunchExit } from '../launch/exits.ts';
import { workspaceOf, type Assignment } from '../launch/launch.ts';
import { Execution } from '../run/execution.ts';
import { LaunchRecord } from '../run/launch-record.ts';
import type { RunSession } from '../run/session.ts';
import { isPerNode } from '../runtimes/stage-script.ts';
import { runtimeOf } from '../runtimes/table.ts';
import { gpusPerNode } from '../slurm/sbatch.ts';
import { failed, hasFailed, NOT_ON_PATH, ok, warned, type DoctorLine } from './line.ts';
import { probeScript, readProbe } from './probe-script.ts';

const PROBE_MINUTES = 1;
/** For an image that the job itself must pull, import or load. */
const PULL_MINUTES = 30;
const LINES_SHOWN = 4;

type Seen = Map<string, string>;

function architectureLine({ target }: Assignment, node: Seen, inside: Seen): DoctorLine {
  const [stated, ofNode, found] = [target.facts.arch, node.get('arch'), inside.get('arch')];
  if (stated !== undefined && stated !== ofNode)
    return failed(
      'architecture',
      {
        en: `the node is ${ofNode}, but \`arch\` says ${stated}`,
        zh: `节点是 ${ofNode}，而 \`arch\` 写的是 ${stated}`,
      },
      { en: `set \`arch: ${ofNode}\` in the runners file`, zh: `请在 runners.yaml 中设置 \`arch: ${ofNode}\`` },
    );
  if (found === ofNode) return ok('architecture', `${found}`);
  return failed(
    'architecture',
    {
      en: `the image is ${found}, and is emulated on a node that is ${ofNode}`,
      zh: `镜像是 ${found}，在 ${ofNode} 节点上靠模拟运行`,
    },
    { en: `use an image that is built for ${ofNode}`, zh: `请改用为 ${ofNode} 构建的镜像` },
  );
}

function gpuLine({ job }: Assignment, node: Seen, inside: Seen): DoctorLine {
  if (!node.has('gpus'))
    return warned(
      'GPUs',
      { en: 'the node has no NVIDIA or AMD GPU', zh: '节点上没有 NVIDIA 或 AMD GPU' },
      {
        en: 'unless your engine needs none, choose a partition with GPUs',
        zh: '如果推理引擎需要 GPU，请改用带 GPU 的分区',
      },
    );
  const count = Number(inside.get('gpus') ?? 0);
  if (count >= job.gpus) return ok('GPUs', { en: `the job sees ${count}`, zh: `任务可见 ${count} 张` });
  const fix =
    Number(node.get('gpus')) < job.gpus
      ? {
          en: 'set `slurm.gres`, such as `gpu:{gpus}`, and see that `nvidia-smi` or `rocm-smi` works on the node',
          zh: '请设置 `slurm.gres`（如 `gpu:{gpus}`），并确认节点上的 `nvidia-smi` 或 `rocm-smi` 可用',
        }
      : {
          en: "have the runtime's GPU support installed, such as the NVIDIA Container Toolkit. With enroot, the image or `env` must set NVIDIA_VISIBLE_DEVICES",
          zh: '请为容器运行时安装 GPU 支持，如 NVIDIA Container Toolkit。使用 enroot 时，镜像或 `env` 必须设置 NVIDIA_VISIBLE_DEVICES',
        };
  return failed(
    'GPUs',
    {
      en: `the job asks for ${pluralize(job.gpus, 'GPU')}, and sees ${count}`,
      zh: `任务申请了 ${job.gpus} 张 GPU，但只能看到 ${count} 张`,
    },
    fix,
  );
}

function volumeLines(assignment: Assignment, node: Seen, inside: Seen): DoctorLine[] {
  return volumesOf(assignment).map(({ name, source, mount, isReadOnly }, index) => {
    const [check, key] = [`volume ${name}`, `volume-${index}`];
    const state = inside.get(key);
    if (node.get(key) === 'missing')
      return failed(
        check,
        { en: `${source} is missing on ${node.get('name')}`, zh: `${node.get('name')} 上没有 ${source}` },
        {
          en: `create or mount it there, or correct \`slurm.volumes.${name}.path\``,
          zh: `请在该节点上创建或挂载此目录，或更正 \`slurm.volumes.${name}.path\``,
        },
      );
    if (state === 'missing')
      return failed(
        check,
        { en: `${mount} is missing in the container`, zh: `容器中没有 ${mount}` },
        { en: 'remove the options that replace or hide the mounts', zh: '请去掉会覆盖挂载的选项' },
      );
    if (state === 'writable' || isReadOnly) return ok(check, source);
    return warned(
      check,
      { en: `${source} is not writable`, zh: `${source} 不可写` },
      {
        en: 'give this user write access, or set `read-only: true`',
        zh: '请授予当前用户写权限，或设置 `read-only: true`',
      },
    );
  });
}

function variablesLine(inside: Seen): DoctorLine {
  const names = inside.get('variables')?.trim();
  if (!names) return ok('variables', { en: "the job's values arrive", zh: '任务的环境变量均已生效' });
  const fix = {
    en: "remove what replaces them: an option in `srun-args` or `container-args`, or the site's TaskProlog",
    zh: '请检查是否被 `srun-args`、`container-args` 中的选项或集群的 TaskProlog 覆盖',
  };
  return failed(
    'variables',
    { en: `these do not have the job's values: ${names}`, zh: `以下变量的值与任务设置的不同：${names}` },
    fix,
  );
}

/** Why the job, or its container, printed nothing. */
function failureLine(check: string, { plan }: Assignment, exit: LaunchExit, log: string): DoctorLine {
  const { reason, slurmState } =
    exit.verdict === 'passed' ? { reason: { en: 'it printed nothing', zh: '没有任何输出' }, slurmState: '' } : exit;
  const rest = log.replace(/^probe .*\n/gm, '');
  const tail = rest.trim().split('\n').slice(-LINES_SHOWN);
  const found = inBothLanguages((language) => [reason[language], ...tail].filter(Boolean).join('\n'));
  if (/exec format error|image's architecture|platform.* does not match/i.test(rest))
    return failed(
      'architecture',
      {
        en: `the image is built for another architecture than the node\n${found.en}`,
        zh: `镜像的架构与节点不一致\n${found.zh}`,
      },
      {
        en: 'set `arch` in the runners file, and use an image that is built for it',
        zh: '请在 runners.yaml 中设置 `arch`，并改用为该架构构建的镜像',
      },
    );
  const cause = triage({ log: rest, reason, slurmState }, plan.settings);
  const otherwise = {
    en: 'correct what fails above. If the job only waited in the queue, give it longer with --wait',
    zh: '请解决上述问题。如果只是排队太久，可用 --wait 延长等待时间',
  };
  return failed(check, found, (cause.class !== 'unknown' && cause.step) || otherwise);
}

function linesOf(assignment: Assignment, exit: LaunchExit, log: string): DoctorLine[] {
  const fix = {
    en: 'move the checkout to a file system that the nodes mount at the same path, and that jobs may write to',
    zh: '请将检出目录移到各节点以相同路径挂载、且任务可写的文件系统上',
  };
  if (exit.verdict !== 'passed' && exit.blocker === 'workspace-unseen') return [failed('workspace', exit.reason, fix)];
  const node = readProbe(log, 'node');
  if (!node.has('variables')) return [failureLine('job', assignment, exit, log)];
  const lines = [ok('job', { en: `it ran on ${node.get('name')}`, zh: `已在 ${node.get('name')} 上运行` })];
  let inside = node;
  if (isContained(assignment)) {
    const { program } = runtimeOf(assignment.target);
    const [version, container] = [node.get('runtime'), readProbe(log, 'container')];
    const check = `${program} on the node`;
    lines.push(
      version
        ? ok(check, version)
        : failed(check, NOT_ON_PATH, {
            en: `have ${program} installed on the nodes`,
            zh: `请在各节点上安装 ${program}`,
          }),
    );
    if (!container.has('variables')) {
      const ofNode = [...volumeLines(assignment, node, node), architectureLine(assignment, node, node)];
      return [...lines, ...ofNode.filter(hasFailed), failureLine('container', assignment, exit, log)];
    }
    lines.push(ok('container', assignment.job.row.image));
    inside = container;
  }
  return [
    ...lines,
    inside.get('workspace')
      ? ok('workspace', { en: 'writable', zh: '可写' })
      : failed('workspace', { en: "the job can't write to it", zh: '任务无法写入' }, fix),
    ...volumeLines(assignment, node, inside),
    architectureLine(assignment, node, inside),
    gpuLine(assignment, node, inside),
    variablesLine(inside),
  ];
}

/** Submits a short job on one node, set up as the given one. It checks the node, and then the container. */
export async function probe(session: RunSession, given: Assignment, queueMinutes: number): Promise<DoctorLine[]> {
  const { plan, job, target } = given;
  const { squash } = target.facts.slurm ?? {};
  const pulls = isContained(given) && (!squash || isPerNode(squash) || runtimeOf(target).loadsStagedFiles);
  const timeLimitMinutes = pulls ? PULL_MINUTES : PROBE_MINUTES;
  const gpus = gpusPerNode(job, target);
  const assignment = { ...given, job: { ...job, id: 'doctor', nodes: 1, gpus, timeLimitMinutes } };
  const record = LaunchRecord.open(session);
  try {
    const env = jobEnvironment(assignment, record);
    const [onNode, inContainer] = [
      ['sh', 'node.sh'],
      ['sh', 'container.sh'],
    ];
    const batch = isContained(assignment)
      ? batchOf(assignment, record, env, inContainer, [onNode])
      : batchOf(assignment, record, env, onNode);
    for (const place of ['node', 'container'] as const)
      batch.files[path.join(workspaceOf(record, plan), `${place}.sh`)] = probeScript(assignment, env, place);
    const settings = { ...plan.settings.launch, 'queue-minutes': queueMinutes, 'silence-minutes': undefined };
    const say = (news: string): void => session.context.log.info(news);
    const exit = await new Execution(session, record, settings, { say }).sbatch(batch, timeLimitMinutes);
    return linesOf(assignment, exit, record.logText());
  } finally {
    await record.close();
  }
}
