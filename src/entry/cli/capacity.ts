import { Option, type Command } from 'commander';
import { demandsOf, type Demand } from '../../cluster/capacity/demands.ts';
import { capacity, capacityDocument, closedGate, gate, type ClusterVerdict } from '../../cluster/capacity/gate.ts';
import { snapshot } from '../../cluster/capacity/snapshot.ts';
import { UsageError } from '../../core/failures.ts';
import { columns } from '../../core/terminal.ts';
import { partToRun } from '../../plan/carried.ts';
import { presetSettings } from '../../project/settings/read.ts';
import { capacityPorts } from '../cluster-ports.ts';
import { parseWait } from '../wait.ts';
import { formatOption, positiveInteger, subcommand } from './options.ts';
import { planFrom, withPlanSource, type PlanFlags } from './plan-source.ts';
import { contextOf, languageOf, printAs, printJson } from './terminal.ts';

interface Flags extends PlanFlags {
  cluster?: string[];
  nodes?: number;
  telemetry?: string;
  partition?: string;
  reservation?: string;
  gpus?: number;
  wait?: string;
  snapshot?: boolean;
  format: 'text' | 'json';
}

const PLAN_FLAGS = ['plan', 'base', 'head', 'label'] as const;
const GATE_FLAGS = [...PLAN_FLAGS, 'telemetry', 'wait', 'nodes', 'gpus'];

async function verdictsFor(flags: Flags, command: Command): Promise<ClusterVerdict[]> {
  const { cluster: ids, nodes, telemetry, partition, reservation } = flags;
  const options = { telemetry, waitMs: parseWait(flags.wait) };
  const ports = capacityPorts();
  const context = contextOf(command);
  if (ids && PLAN_FLAGS.every((flag) => flags[flag] === undefined)) {
    const source = telemetry === undefined ? 'sinfo' : 'telemetry';
    const rules = presetSettings('default').capacity;
    const gpus = flags.gpus === undefined ? undefined : { count: flags.gpus };
    const demands = ids.map((id): Demand => ({ id, source, nodes: nodes ?? 1, partition, reservation, gpus }));
    return capacity(context, ports, demands, { ...rules, ...options });
  }
  if (nodes !== undefined || partition !== undefined)
    throw new UsageError('--nodes and --partition go with --cluster; a plan says both itself');
  if (flags.gpus !== undefined || reservation !== undefined)
    throw new UsageError('--gpus and --reservation go with --cluster; a plan says both itself');
  const plan = partToRun(planFrom(context, flags));
  return gate(context, ports, plan, options, demandsOf(plan, ids));
}

export function addCapacityCommand(program: Command): void {
  const description = 'Say whether clusters can take more work: ready, busy, impossible or unknown.';
  withPlanSource(subcommand(program, 'capacity', description, 'capacity --cluster h200 --nodes 4 --wait 30m'))
    .option(
      '--cluster <id...>',
      "these clusters, with no repository or settings; with a plan, only these of the plan's",
    )
    .option('--nodes <n>', 'the nodes of the widest job (default: 1)', positiveInteger)
    .option('--telemetry <url|file>', 'read this, with the token in $SWEEPGATE_TELEMETRY_TOKEN (default: ask sinfo)')
    .addOption(new Option('--partition <name>', 'count only the nodes of this partition').conflicts('telemetry'))
    .addOption(new Option('--reservation <name>', 'count the nodes of this reservation').conflicts('telemetry'))
    .addOption(
      new Option('--gpus <n>', 'count free GPUs, for jobs that share nodes and take this many on each')
        .argParser(positiveInteger)
        .conflicts('telemetry'),
    )
    .option('--wait <duration>', 'wait this long for a busy cluster: 90s, 20m, at most 5h')
    .addOption(new Option('--snapshot', 'print what sinfo shows as telemetry').conflicts(GATE_FLAGS))
    .addOption(formatOption('text', 'json'))
    .action(async (flags: Flags, command: Command) => {
      if (flags.snapshot) {
        const [id, ...others] = flags.cluster ?? [];
        if (id === undefined || others.length > 0) throw new UsageError('--snapshot needs one --cluster, as its name');
        return printJson(await snapshot(capacityPorts(), id, flags.partition, flags.reservation));
      }
      const verdicts = await verdictsFor(flags, command);
      const language = languageOf(command);
      const text = columns(verdicts.map(({ id, verdict, reason }) => [id, verdict, reason[language]]));
      printAs(
        flags.format,
        capacityDocument(verdicts),
        text || { en: 'The plan has no jobs there.', zh: '计划中没有在该集群上运行的任务。' }[language],
      );
      process.exitCode = closedGate(verdicts)?.exitCode ?? 0;
    });
}
