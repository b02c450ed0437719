import type { Text } from '../../core/diagnostic.ts';
import type { Plan } from '../../plan/plan.schema.ts';
import { runLink, unlessRefused, type GitHub, type PullRequest } from '../../ports/github.ts';
import { listingShape, type Listing } from '../comment/approvals.schema.ts';
import { dataOf, hasMarker } from '../comment/body.ts';
import { commandsIn, mayHaveCommands } from '../comment/parse.ts';
import { sectionsAmong, writeSection } from '../comment/store.ts';
import type { Desk } from '../context.ts';
import { canRead } from '../links-only.ts';
import { openPullHead } from '../pull-head.ts';
import { pointCount, uncovered } from './coverage.ts';
import { foreseenMerge, gapsOf, type Merged } from './gaps.ts';
import { SOURCE_FAULTS } from './messages.ts';
import { gapsText, reuseSection, type ReuseVerdict } from './section.ts';
import { namedSource, newestPassed } from './sources.ts';

export type Reuse = { standing: 'none' } | ReuseVerdict;

/** The newest reuse command of a pull request, and what the comment had listed by then. */
interface Request {
  pull: PullRequest;
  comment: number;
  runId: number | undefined;
  listed: Listing | undefined;
  newestComment: number;
}

/** Commands are read from the comments each time, so deleting one withdraws it. */
async function requestOn(github: GitHub, pull: PullRequest): Promise<Request | undefined> {
  const comments = await github.comments.list(pull.number);
  const { reuse: section } = await sectionsAmong(github, comments);
  for (const { id, author, body } of comments.toReversed()) {
    if (hasMarker(body) || !mayHaveCommands(body) || !(await github.people.mayWrite(author))) continue;
    const command = commandsIn(body).findLast((found) => found.name === 'reuse');
    if (!command) continue;
    const newestComment = Math.max(...comments.map((comment) => comment.id));
    return { pull, comment: id, runId: command.runId, listed: dataOf(section, listingShape), newestComment };
  }
  if (section?.en) await show(github, pull, { en: '', zh: '' });
  return undefined;
}

/** The section follows from the comments and the head, not from the run that happens to look; so any run may write it. */
async function show(
  github: GitHub,
  pull: PullRequest,
  content: Parameters<typeof writeSection>[1]['content'],
): Promise<void> {
  // A read-only token, as Dependabot's is, can still decide.
  await unlessRefused(
    writeSection(github, { pullRequest: pull.number, section: 'reuse', writer: undefined, content }),
    403,
  );
}

async function judge(
  desk: Desk,
  request: Request,
  plan: Plan | undefined,
  merged: Merged,
): Promise<ReuseVerdict & { listing?: Listing }> {
  const { pull, listed } = request;
  const broken = (reason: Text): ReuseVerdict => ({ standing: 'broken', reason });
  if (!plan) return broken(SOURCE_FAULTS.noPlan);
  const source =
    request.runId === undefined
      ? ((await newestPassed(desk.github, pull, (found) => !found.plan.policy.trim)) ?? SOURCE_FAULTS.noSweep)
      : await namedSource(desk.github, pull, request.runId);
  if (!('plan' in source)) return broken(source);

  const {
    runId,
    plan: { head },
  } = source;
  if (head === null || !canRead(desk, head)) return broken(SOURCE_FAULTS.lostCommit(runId));
  const { digest, ...gaps } = gapsOf(source, desk.repository.treeAt(head), plan, merged);
  const lacking = pointCount(gaps.missing);
  if (lacking + gaps.changed.length === 0) return { standing: 'holds', runId };
  if (lacking > 0 && lacking === pointCount(uncovered(plan, []))) return broken(SOURCE_FAULTS.unrelated(runId));
  const listing = listed?.gaps === digest ? listed : { gaps: digest, after: request.newestComment };
  if (request.comment > listing.after) return { standing: 'holds', runId, gaps, listing };
  return { standing: 'broken', reason: gapsText(runId, gaps), runId, gaps, listing };
}

async function settle(desk: Desk, request: Request, plan: Plan | undefined, merged: Merged): Promise<ReuseVerdict> {
  const { listing = request.listed, ...verdict } = await judge(desk, request, plan, merged);
  const about = {
    merged: request.pull.mergedAt !== undefined,
    cost: plan?.cost,
    link: runLink(desk.github, verdict.runId ?? 0),
  };
  await show(desk.github, request.pull, { ...reuseSection(verdict, about), data: listing });
  return verdict;
}

/** Whether merging an open pull request would reuse results. It says so in the comment. */
export async function reuseOnPullRequest(desk: Desk, pull: PullRequest): Promise<Reuse> {
  const request = await requestOn(desk.github, pull);
  if (!request) return { standing: 'none' };
  const head = await openPullHead(desk, pull);
  return settle(desk, request, head.mergePlan(), foreseenMerge(desk, head));
}

/** Whether a push reuses results for its plan. It says so in the comment of the pull request that asked. */
export async function reuseAtMerge(desk: Desk, pulls: PullRequest[], plan: Plan): Promise<Reuse> {
  const requests: Request[] = [];
  for (const pull of pulls)
    requests.push(...[await requestOn(desk.github, pull)].filter((found) => found !== undefined));
  const [request, ...others] = requests;
  if (!request) return { standing: 'none' };
  if (others.length === 0) return settle(desk, request, plan, desk.repository.treeAt(plan.head ?? 'HEAD'));
  const verdict = { standing: 'broken', reason: SOURCE_FAULTS.several } as const;
  for (const { pull, listed } of requests)
    await show(desk.github, pull, { ...reuseSection(verdict, { merged: true, link: '' }), data: listed });
  return verdict;
}
