import { listingValidator, type Listing } from '#schemas/pull-requests/comment/approvals.schema.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import type { PullRequest } from '../../ports/github.ts';
import type { Tree } from '../../project/tree.ts';
import { withoutFailing } from '../comment/announce.ts';
import { dataOf, hasMarker } from '../comment/body.ts';
import { commandLinesIn, type CommandSyntax } from '../comment/parse.ts';
import type { Content } from '../comment/sections.schema.ts';
import { recordedSweeps } from '../comment/run-sections.ts';
import { Thread } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import { canRead } from '../links-only.ts';
import { openPullHead } from '../pull-head.ts';
import { pointCount, uncovered } from './coverage.ts';
import { gapsOf, predictedMerge } from './gaps.ts';
import { SOURCE_FAULTS } from './messages.ts';
import { gapsText, reuseSection, type ReuseVerdict } from './section.ts';
import { firstPassed, hasResults, namedSource } from './sources.ts';

export const REUSE_SYNTAX: CommandSyntax = {
  '/use': {
    argument: /^[1-9]\d{0,14}$/,
    usage: () => ({
      en: "`/use` takes a run's id and nothing else",
      zh: '`/use` 后面必须跟一个运行 ID，且不能有其他内容',
    }),
  },
  '/reuse-sweep-run': {
    argument: /^([1-9]\d{0,14})?$/,
    usage: () => ({
      en: "`/reuse-sweep-run` takes a run's id or nothing",
      zh: '`/reuse-sweep-run` 之后只能写一个运行 ID，或者留空',
    }),
  },
};

export type Reuse = { status: 'none' } | ReuseVerdict;

/** The newest reuse command of a pull request, and what the comment had listed by then. */
interface ReuseRequest {
  pull: PullRequest;
  thread: Thread;
  comment: number;
  runId: number | undefined;
  listed: Listing | undefined;
  newestComment: number;
}

/** Commands are read from the comments each time, so deleting one withdraws it. */
async function requestOn(pull: PullRequest, thread: Thread): Promise<ReuseRequest | undefined> {
  const comments = await thread.comments();
  const { reuse: section } = await thread.sections();
  for (const { id, author, body } of comments.toReversed()) {
    if (hasMarker(body)) continue;
    const command = commandLinesIn(body, REUSE_SYNTAX).findLast(({ usage }) => !usage);
    if (!command || !(await thread.github.people.mayWrite(author))) continue;
    const newestComment = Math.max(...comments.map((comment) => comment.id));
    const runId = Number(command.argument) || undefined;
    return { pull, thread, comment: id, runId, listed: dataOf(section, listingValidator), newestComment };
  }
  if (section?.en) show(thread, { en: '', zh: '' });
  return undefined;
}

/** The section depends only on the comments and the head, so any run may write it. */
const show = (thread: Thread, content: Content): void => thread.stage({ section: 'reuse', content });

async function verdictOf(
  context: GitHubContext,
  request: ReuseRequest,
  plan: Plan | undefined,
  merged: Tree,
): Promise<ReuseVerdict & { listing?: Listing }> {
  const { pull, thread, listed } = request;
  const broken = (reason: Bilingual): ReuseVerdict => ({ status: 'broken', reason });
  if (!plan) return broken(SOURCE_FAULTS.noPlan);
  const { value: source, error = SOURCE_FAULTS.noSweep } =
    request.runId === undefined
      ? {
          value: await firstPassed(
            context.github,
            pull,
            await recordedSweeps(thread),
            (found) => !found.plan.policy.trim,
          ),
        }
      : await namedSource(context.github, pull, request.runId);
  if (!source) return broken(error);

  const { runId } = source;
  if (!(await hasResults(context.github, runId))) return broken(SOURCE_FAULTS.empty(runId));
  const { head } = source.plan;
  if (head === null || !canRead(context, head)) return broken(SOURCE_FAULTS.lostCommit(runId));
  const { digest, ...gaps } = gapsOf(source, context.git.treeAt(head), plan, merged);
  const lacking = pointCount(gaps.missing);
  if (lacking + gaps.changed.length === 0) return { status: 'holds', runId };
  if (lacking > 0 && lacking === pointCount(uncovered(plan, []))) return broken(SOURCE_FAULTS.unrelated(runId));
  const listing = listed?.gaps === digest ? listed : { gaps: digest, after: request.newestComment };
  if (request.comment > listing.after) return { status: 'holds', runId, gaps, listing };
  return { status: 'broken', reason: gapsText(runId, gaps), runId, gaps, listing };
}

async function decideAndShow(
  context: GitHubContext,
  request: ReuseRequest,
  plan: Plan | undefined,
  merged: Tree,
): Promise<ReuseVerdict> {
  const { listing = request.listed, ...verdict } = await verdictOf(context, request, plan, merged);
  const section = reuseSection(context.github, verdict, request.pull.mergedAt !== undefined, plan?.cost);
  show(request.thread, { ...section, data: listing });
  return verdict;
}

/** Whether merging an open pull request would reuse results. It stages the section that says so. */
export async function reuseOnPullRequest(context: GitHubContext, pull: PullRequest, thread: Thread): Promise<Reuse> {
  const request = await requestOn(pull, thread);
  if (!request) return { status: 'none' };
  const head = await openPullHead(context, pull);
  return decideAndShow(context, request, head.mergePlan(), predictedMerge(context, head));
}

async function decideAtMerge(context: GitHubContext, requests: ReuseRequest[], plan: Plan): Promise<Reuse> {
  const [request, ...others] = requests;
  if (!request) return { status: 'none' };
  if (others.length === 0) return decideAndShow(context, request, plan, context.git.treeAt(plan.head ?? 'HEAD'));
  const verdict = { status: 'broken', reason: SOURCE_FAULTS.several } as const;
  for (const { thread, listed } of requests)
    show(thread, { ...reuseSection(context.github, verdict, true), data: listed });
  return verdict;
}

/** Whether a push reuses results for its plan. It says so in the comment of the pull request that asked. */
export async function reuseAtMerge(context: GitHubContext, pulls: PullRequest[], plan: Plan): Promise<Reuse> {
  const merged = pulls.map((pull) => ({ pull, thread: new Thread(context.github, pull.number) }));
  const requests: (ReuseRequest | undefined)[] = [];
  for (const { pull, thread } of merged) requests.push(await requestOn(pull, thread));
  const reuse = await decideAtMerge(
    context,
    requests.filter((request) => request !== undefined),
    plan,
  );
  for (const { thread } of merged) await withoutFailing(context, thread.save());
  return reuse;
}
