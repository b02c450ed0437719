import path from 'node:path';
import { pluralize } from '../../core/wording.ts';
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
import { failed, hasFailed, ok, warned, type DoctorLine } from './line.ts';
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
      `the node is ${ofNode}, but \`arch\` says ${stated}`,
      `set \`arch: ${ofNode}\` in the runners file`,
    );
  if (found === ofNode) return ok('architecture', `${found}`);
  return failed(
    'architecture',
    `the image is ${found}, and is emulated on a node that is ${ofNode}`,
    `use an image that is built for ${ofNode}`,
  );
}

function gpuLine({ job }: Assignment, node: Seen, inside: Seen): DoctorLine {
  if (!node.has('gpus'))
    return warned(
      'GPUs',
      'the node has no NVIDIA or AMD GPU',
      'unless your engine needs none, choose a partition with GPUs',
    );
  const count = Number(inside.get('gpus') ?? 0);
  if (count >= job.gpus) return ok('GPUs', `the job sees ${count}`);
  const fix =
    Number(node.get('gpus')) < job.gpus
      ? 'set `slurm.gres`, such as `gpu:{gpus}`, and see that `nvidia-smi` or `rocm-smi` works on the node'
      : "have the runtime's GPU support installed, such as the NVIDIA Container Toolkit. With enroot, the image or `env` must set NVIDIA_VISIBLE_DEVICES";
  return failed('GPUs', `the job asks for ${pluralize(job.gpus, 'GPU')}, and sees ${count}`, fix);
}

function volumeLines(assignment: Assignment, node: Seen, inside: Seen): DoctorLine[] {
  return volumesOf(assignment).map(({ name, source, mount, isReadOnly }, index) => {
    const [check, key] = [`volume ${name}`, `volume-${index}`];
    const state = inside.get(key);
    if (node.get(key) === 'missing')
      return failed(
        check,
        `${source} is missing on ${node.get('name')}`,
        `create or mount it there, or correct \`slurm.volumes.${name}.path\``,
      );
    if (state === 'missing')
      return failed(
        check,
        `${mount} is missing in the container`,
        'remove the options that replace or hide the mounts',
      );
    if (state === 'writable' || isReadOnly) return ok(check, source);
    return warned(check, `${source} is not writable`, 'give this user write access, or set `read-only: true`');
  });
}

function variablesLine(inside: Seen): DoctorLine {
  const names = inside.get('variables')?.trim();
  if (!names) return ok('variables', "the job's values arrive");
  const fix = "remove what replaces them: an option in `srun-args` or `container-args`, or the site's TaskProlog";
  return failed('variables', `these do not have the job's values: ${names}`, fix);
}

/** Why the job, or its container, printed nothing. */
function failureLine(check: string, { plan }: Assignment, exit: LaunchExit, log: string): DoctorLine {
  const { reason, slurmState } =
    exit.verdict === 'passed' ? { reason: { en: 'it printed nothing', zh: '' }, slurmState: '' } : exit;
  const rest = log.replace(/^probe .*\n/gm, '');
  const found = [reason.en, ...rest.trim().split('\n').slice(-LINES_SHOWN)].filter(Boolean).join('\n');
  if (/exec format error|image's architecture|platform.* does not match/i.test(rest))
    return failed(
      'architecture',
      `the image is built for another architecture than the node\n${found}`,
      'set `arch` in the runners file, and use an image that is built for it',
    );
  const cause = triage({ log: rest, reason, slurmState }, plan.settings);
  const otherwise = 'correct what fails above. If the job only waited in the queue, give it longer with --wait';
  return failed(check, found, (cause.class !== 'unknown' && cause.step?.en) || otherwise);
}

function linesOf(assignment: Assignment, exit: LaunchExit, log: string): DoctorLine[] {
  const fix = 'move the checkout to a file system that the nodes mount at the same path, and that jobs may write to';
  if (exit.verdict !== 'passed' && exit.blocker === 'workspace-unseen')
    return [failed('workspace', exit.reason.en, fix)];
  const node = readProbe(log, 'node');
  if (!node.has('variables')) return [failureLine('job', assignment, exit, log)];
  const lines = [ok('job', `it ran on ${node.get('name')}`)];
  let inside = node;
  if (isContained(assignment)) {
    const { program } = runtimeOf(assignment.target);
    const [version, container] = [node.get('runtime'), readProbe(log, 'container')];
    const check = `${program} on the node`;
    lines.push(version ? ok(check, version) : failed(check, 'not on PATH', `have ${program} installed on the nodes`));
    if (!container.has('variables')) {
      const ofNode = [...volumeLines(assignment, node, node), architectureLine(assignment, node, node)];
      return [...lines, ...ofNode.filter(hasFailed), failureLine('container', assignment, exit, log)];
    }
    lines.push(ok('container', assignment.job.row.image));
    inside = container;
  }
  return [
    ...lines,
    inside.get('workspace') ? ok('workspace', 'writable') : failed('workspace', "the job can't write to it", fix),
    ...volumeLines(assignment, node, inside),
    architectureLine(assignment, node, inside),
    gpuLine(assignment, node, inside),
    variablesLine(inside),
  ];
}

/** Submits a short job on one node, set up as the given one. It looks around on the node, and then in the container. */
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
