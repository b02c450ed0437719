import { groupBy } from '../../core/collections.ts';
import { awaitResult, InputError, ServiceError, type Failure, type Result } from '../../core/failures.ts';
import { joinTexts } from '../../core/wording.ts';
import type { Context } from '../../ports/context.ts';
import type { PlanJobs } from '../launch/target.ts';
import type { CapacityPorts } from '../ports.ts';
import type { Demand } from './demands.ts';
import { judgeBySinfo } from './sinfo.ts';
import { readTelemetry } from './telemetry.ts';
import { judgeCapacity, NOT_CHECKED, worstOf, type CapacityVerdict, type GateRules } from './verdict.ts';

export const LONGEST_WAIT_MS = 5 * 3_600_000;
const POLL_MS = { least: 1000, most: 60_000 };
/** A source may fail occasionally during a wait, but a wrong address must be reported in minutes, not hours. */
const MOST_UNKNOWN_POLLS = 5;
const LARGEST_TELEMETRY = 4 * 2 ** 20;

type GateContext = Pick<Context, 'files' | 'log'>;

export interface GateOptions {
  /** A URL or a file. */
  telemetry?: string;
  waitMs?: number;
  signal?: AbortSignal;
}

export type ClusterVerdict = CapacityVerdict & { id: string };

async function loadTelemetry({ files }: GateContext, ports: CapacityPorts, source?: string): Promise<Uint8Array> {
  if (source === undefined) throw new InputError('the setting `capacity.telemetry` names no URL or file');
  const bytes = /^https?:\/\//i.test(source) ? await ports.download(source) : files.read(source, LARGEST_TELEMETRY);
  if (!bytes) throw new InputError(`there is no file ${source}`);
  return bytes;
}

/** Returns each cluster's verdict. Waits up to `waitMs` while any cluster is busy. */
export async function capacity(
  context: GateContext,
  ports: CapacityPorts,
  demands: Demand[],
  { telemetry, waitMs = 0, signal, ...rules }: GateOptions & GateRules,
): Promise<ClusterVerdict[]> {
  const poll = async (): Promise<ClusterVerdict[]> => {
    let loaded: Promise<Result<Uint8Array, Failure>> | undefined;
    const judge = async (demand: Demand): Promise<CapacityVerdict> => {
      if (demand.source === 'none') return NOT_CHECKED;
      if (demand.source === 'sinfo') return judgeBySinfo(ports.slurm, demand, rules);
      const { value: bytes, error } = await (loaded ??= awaitResult(loadTelemetry(context, ports, telemetry)));
      const id = demand.telemetryId ?? demand.id;
      const reading = error
        ? { error: { en: `telemetry can't be read: ${error.message}`, zh: `无法读取遥测数据：${error.message}` } }
        : readTelemetry(bytes, id, ports.clock.now());
      return judgeCapacity(reading, demand.nodes, rules);
    };
    const judgeAndName = async (demand: Demand): Promise<CapacityVerdict> => {
      const judged = await judge(demand);
      const where = demand.isOneOfSeveral &&
        !judged.blocker?.startsWith('partition') && {
          en: `in partition ${demand.partition}`,
          zh: `分区 ${demand.partition} `,
        };
      return demand.source === 'none' ? judged : { ...judged, reason: joinTexts([where, judged.reason], ', ', '中，') };
    };
    const clusters = [...groupBy(demands, ({ id }) => id)];
    return Promise.all(
      clusters.map(async ([id, group]) => ({ id, ...worstOf(await Promise.all(group.map(judgeAndName))) })),
    );
  };

  const deadline = ports.clock.now() + Math.min(waitMs, LONGEST_WAIT_MS);
  const gap = Math.max(POLL_MS.least, Math.min(POLL_MS.most, waitMs / 20));
  let unknownPolls = 0;
  let lastMessage = '';
  for (;;) {
    const verdicts = await poll();
    const { verdict } = worstOf(verdicts);
    unknownPolls = verdict === 'unknown' ? unknownPolls + 1 : 0;
    const left = deadline - ports.clock.now();
    const isFinal = verdict === 'ready' || verdict === 'impossible' || unknownPolls >= MOST_UNKNOWN_POLLS;
    if (isFinal || left <= 0 || signal?.aborted) return verdicts;
    const message = `Waiting for capacity: ${blockers(verdicts)}`;
    if (message !== lastMessage) context.log.info(message);
    lastMessage = message;
    await ports.clock.sleep(Math.min(gap, left), signal);
  }
}

export function blockers(verdicts: ClusterVerdict[]): string {
  const closed = verdicts.filter(({ verdict }) => verdict !== 'ready');
  return closed.map(({ id, verdict, reason }) => `${id} is ${verdict}: ${reason.en}`).join('; ');
}

/** The capacity gate with the plan's settings. `demands` may be a subset of `demandsOf(sweep)`. */
export async function gate(
  context: GateContext,
  ports: CapacityPorts,
  sweep: PlanJobs,
  options: GateOptions,
  demands: Demand[],
): Promise<ClusterVerdict[]> {
  const unchecked = new Set(demands.filter(({ source }) => source === 'none').map(({ id }) => id));
  if (unchecked.size > 0) context.log.notice(`capacity not checked on ${[...unchecked].join(', ')}`);
  const rules = sweep.settings.capacity;
  return capacity(context, ports, demands, { ...rules, ...options, telemetry: options.telemetry ?? rules.telemetry });
}

/** The error for verdicts that are not all ready. */
export function closedGate(verdicts: ClusterVerdict[]): Failure | undefined {
  const { verdict } = worstOf(verdicts);
  const message = `the capacity gate is closed: ${blockers(verdicts)}`;
  if (verdict === 'ready') return undefined;
  return verdict === 'unknown' ? new ServiceError(message) : new InputError(message);
}

/** The document of `--format json`. */
export const capacityDocument = (verdicts: ClusterVerdict[]): object => ({
  clusters: verdicts.map(({ id, verdict, reason }) => ({ id, verdict, reason: reason.en, reasonZh: reason.zh })),
});
