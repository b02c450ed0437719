import { demandsOf } from '../../cluster/capacity/demands.ts';
import { closedGate, gate } from '../../cluster/capacity/gate.ts';
import type { CapacityPorts } from '../../cluster/ports.ts';
import { InputError, UsageError } from '../../core/failures.ts';
import { costSummary } from '../../plan/cost-text.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { Context } from '../../ports/context.ts';
import { ACTIONS_BOT, runLink, type GitHub, type PullRequest } from '../../ports/github.ts';
import { dispatchWrite, withoutFailing } from '../comment/announce.ts';
import { writeSection } from '../comment/store.ts';
import { checkRequest, isOwnSweep, planRequest, type RunRequest } from '../sweep/request.ts';
import { sweepName } from '../workflows.ts';
import { prepareDispatch, sendDispatch, type Dispatch, type Start } from './start.ts';

interface GateOptions {
  ports: CapacityPorts;
  waitMs: number | undefined;
}

export interface DispatchOptions extends Start {
  /** What the inputs mean. */
  request: RunRequest;
  /** Undefined leaves the gate to the run. */
  gate: GateOptions | undefined;
  dryRun: boolean;
}

export interface Dispatched extends Dispatch {
  /** Null in a dry run. */
  runId: number | null;
  url: string | null;
  /** The measured commit. */
  head: string;
  jobs: number;
}

/** Names are resolved on GitHub, where the run happens. Only `HEAD` and relative forms such as `main~1` are local. */
async function commitOn({ git }: Context, github: GitHub, ref: string): Promise<string> {
  const isLocal = /^HEAD$|[~^]|@\{/.test(ref);
  const wanted = isLocal ? git.commitOf(ref) : ref.replace(/^origin\//, '');
  const commit = await github.commits.get(wanted);
  if (commit) return commit;
  throw new InputError(
    `${github.repo} has no ${isLocal ? `commit ${wanted.slice(0, 12)} (${ref})` : `\`${ref}\``}; push it first`,
  );
}

async function measuredCommit(context: Context, github: GitHub, ref?: string, pull?: PullRequest): Promise<string> {
  if (ref !== undefined) return commitOn(context, github, ref);
  if (pull?.fork)
    throw new UsageError(`#${pull.number} comes from a fork; give the commit that you have read in \`ref\``);
  return pull?.head.sha ?? commitOn(context, github, 'HEAD');
}

/** `sinfo` answers only on a cluster's own machines. If it gives no answer here, the run asks it there. */
async function passGate(context: Context, plan: Plan, { ports, waitMs }: GateOptions): Promise<void> {
  const demands = demandsOf(plan);
  const verdicts = await gate(context, ports, plan, { waitMs }, demands);
  const remote = verdicts.filter(
    ({ id, verdict }) =>
      verdict === 'unknown' && demands.some((demand) => demand.id === id && demand.source === 'sinfo'),
  );
  for (const { id } of remote) context.log.notice(`sinfo can't show ${id} from here; the run checks its capacity`);
  const failure = closedGate(verdicts.filter((verdict) => !remote.includes(verdict)));
  if (failure) throw failure;
}

/** Checks a targeted run as its workflow will, passes the capacity gate, and starts it. */
export async function dispatch(context: Context, github: GitHub, options: DispatchOptions): Promise<Dispatched> {
  const { request } = options;
  const { log } = context;
  checkRequest(request);
  // A mistake in the command should not wait for the network.
  request.selection?.();
  const pull = request.pr === undefined ? undefined : await github.pulls.get(request.pr);
  const head = await measuredCommit(context, github, request.ref, pull);
  const isSweep = pull !== undefined && isOwnSweep(request);
  if (isSweep && (pull.state === 'closed' || pull.head.sha !== head))
    throw new InputError(
      `only the head of an open pull request is swept; #${pull.number} is closed, or its head is not ${head.slice(0, 12)}`,
    );
  const tip = await commitOn(context, github, pull?.base.ref ?? (await github.branches.defaultName()));
  const base = request.base === undefined ? undefined : await commitOn(context, github, request.base);

  const home = { repo: github.repo, server: github.server, pr: isSweep ? pull.number : undefined };
  const revisions = { base: base ?? tip, head, settingsFrom: tip };
  const plan = await planRequest(context, request, { ...revisions, ...home, labels: pull?.labels });
  if (plan.jobs.length === 0)
    throw new InputError(`this asks for no job at ${head.slice(0, 12)}, so no run is started`);
  log.info(`At ${head.slice(0, 12)}: ${costSummary(plan.cost).en}`);

  const name = [isSweep && sweepName(pull.number), options.inputs['test-name']].filter(Boolean).join(': ');
  const refs = { ref: head, 'changelog-base-ref': base, 'changelog-head-ref': base && head };
  const inputs = { ...options.inputs, 'test-name': name, ...refs };
  const prepared = await prepareDispatch(github, { ...options, inputs }, log);
  if (options.gate) await passGate(context, plan, options.gate);
  const runId = options.dryRun ? null : await sendDispatch(github, prepared, log, options.searchSeconds);
  if (pull && runId !== null) {
    const what = isSweep
      ? ({ trigger: 'approval', name: request.label } as const)
      : ({ trigger: 'targeted', name: request.title } as const);
    // A comment made with a person's token would not be found by the workflows, which would then make a second one.
    const announce = async (): Promise<void> => {
      if ((await github.people.viewer()) === ACTIONS_BOT)
        await writeSection(github, pull.number, dispatchWrite(github, { runId, head, ...what }));
    };
    await withoutFailing(context, announce());
  }
  return { runId, url: runId === null ? null : runLink(github, runId), head, jobs: plan.jobs.length, ...prepared };
}
