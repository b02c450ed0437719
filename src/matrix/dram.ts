import { valueUnless, type Result } from '../core/failures.ts';
import { statesGpus, workerGpus, workersOf, type LocatedEntry, type Worker } from '../project/configs/entries.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import type { Runners } from '../project/runners/runners.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { Path } from '../yaml/nodes.ts';
import { factMissing, hardwareFault, tooWide } from './hardware.ts';

/** A number as the decimal fraction that was typed, since 0.8 in binary would put the floor off by one. */
function fraction(value: number): [numerator: bigint, denominator: bigint] {
  const [mantissa = '', exponent = '0'] = value.toExponential().split('e');
  const digits = mantissa.replace('.', '');
  return [BigInt(digits), 10n ** BigInt(digits.length - 1 - Number(exponent))];
}

type AgenticEntry = Extract<LocatedEntry, { scenario: 'agentic-coding' }>;

/** In GB, a worker's share of the host memory that offloading may use. */
function dramBudget(
  named: NamedConfig,
  located: AgenticEntry,
  { at, worker }: { at: Path; worker: Worker },
  runners: Runners,
  { rows }: Settings,
): Result<number> {
  const facts = runners.facts(named.config.runner);
  const { 'gpus-per-node': perNode, 'available-cpu-dram-mib': available } = facts;
  if (perNode === undefined || available === undefined) {
    const lacking = (['gpus-per-node', 'available-cpu-dram-mib'] as const).filter((fact) => facts[fact] === undefined);
    return { error: [factMissing(named, lacking, { en: 'the memory for offloading', zh: '卸载可用的内存' })] };
  }
  const gpus = workerGpus(worker);
  if (!named.config.multinode && gpus > perNode) return { error: [tooWide(named, located, gpus, perNode)] };
  if (named.config.multinode && perNode % gpus !== 0 && gpus % perNode !== 0) {
    const message = {
      en: `a worker of ${gpus} GPUs neither divides a node of ${perNode} evenly nor fills whole nodes, so its share of memory is undefined`,
      zh: `${gpus} 张 GPU 的 worker 既不能均分 ${perNode} 卡节点，也不能占满整数个节点，无法确定其内存份额`,
    };
    return { error: [hardwareFault(named, [...at, 'tp'], message)] };
  }
  const [numerator, denominator] = fraction(located.dramUtilization ?? 1);
  const bytes = BigInt(Math.min(available, rows['max-dram-mib'])) * 2n ** 20n;
  const budget = (bytes * numerator * BigInt(Math.min(gpus, perNode))) / (denominator * BigInt(perNode) * 10n ** 9n);
  return { value: Number(budget) };
}

/** An agentic row's fields for the memory of its first worker, and with fragments, of its decode worker. */
export function dramFields(
  named: NamedConfig,
  located: AgenticEntry,
  runners: Runners,
  settings: Settings,
): Result<Record<string, number | undefined>> {
  const { entry, dramUtilization } = located;
  if (dramUtilization === undefined && statesGpus(located)) return { value: {} };
  if (!('kv-offloading' in entry) || entry['kv-offloading'] !== 'dram') return { value: { 'total-cpu-dram-gb': 0 } };
  const hasDecodeShare = named.config.disagg && named.config['srt-recipe-dir'] !== undefined;
  const workers = workersOf(located).slice(0, hasDecodeShare ? 2 : 1);
  const budgets = workers.map((worker) => dramBudget(named, located, worker, runners, settings));
  const [total, decode] = budgets.map(({ value }) => value);
  const fields = { 'total-cpu-dram-gb': total, ...(hasDecodeShare && { 'decode-cpu-dram-gb': decode }) };
  return valueUnless(
    budgets.flatMap(({ error }) => error ?? []),
    fields,
  );
}
