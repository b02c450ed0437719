import type { Plan } from '../../plan/plan.schema.ts';
import type { PullRequest } from '../../ports/github.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { jobsDigest } from '../comment/announce.ts';
import { recordedSweeps } from '../comment/run-sections.ts';
import type { Thread } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import { canRead, onlyLinksDiffer } from '../links-only.ts';
import { openPullHead, type PullHead } from '../pull-head.ts';
import { uncovered } from '../reuse/coverage.ts';
import { changesSince } from '../reuse/gaps.ts';
import { firstPassed } from '../reuse/sources.ts';
import { ownedPathsOf, readOwners, type OwnedPaths } from './codeowners.ts';
import type { SignOff } from './section.ts';
import { signedByComment, signedByReview, type Signed } from './signatures.ts';

const handle = (name: string): string => name.replace(/^@/, '').toLowerCase();

async function loginsOf({ teams }: GitHubContext, settings: Settings, owner: string): Promise<string[] | undefined> {
  const listed = Object.entries(settings['sign-off'].teams).find(([name]) => handle(name) === handle(owner));
  if (listed) return listed[1];
  if (!owner.startsWith('@')) return undefined;
  const [name = '', slug] = handle(owner).split('/');
  return slug === undefined ? [name] : teams?.teamMembers(name, slug);
}

/** Whether the pull request has since edited a script or launcher. Those that only its base changed are left to reuse. */
function hasOtherFiles(context: GitHubContext, earlier: Plan, plan: Plan, { mergeBase, head }: PullHead): boolean {
  const { git } = context;
  if (earlier.head === head) return false;
  if (earlier.head === null || !canRead(context, earlier.head)) return true;
  const edited = new Set([
    ...git.changedPaths(mergeBase, head),
    ...(earlier.base === null ? [] : git.changedPaths(earlier.base, earlier.head)),
  ]);
  const changes = plan.jobs.flatMap(changesSince(earlier, git.treeAt(earlier.head), plan, git.treeAt(head)));
  return changes.some(({ source, name }) => source === 'file' && edited.has(name));
}

async function sweepOf(
  context: GitHubContext,
  pull: PullRequest,
  head: PullHead,
  thread: Thread,
): Promise<SignOff['sweep']> {
  const plan = head.mergePlan();
  if (!plan) return 'unplanned';
  if (plan.jobs.length === 0) return 'needless';
  // Reading a sweep takes two API calls, so start with those that had exactly these jobs.
  const jobs = jobsDigest(plan);
  const records = (await recordedSweeps(thread)).toSorted((a, b) => Number(b.jobs === jobs) - Number(a.jobs === jobs));
  const passed = await firstPassed(
    thread.github,
    pull,
    records,
    (source) => uncovered(plan, source.measured).length === 0 && !hasOtherFiles(context, source.plan, plan, head),
  );
  return passed ? 'passed' : 'missing';
}

/** The logins of those whose sign-off is for this head and this base, and who may still write. */
async function validSigners(
  context: GitHubContext,
  pull: PullRequest,
  { head, settings }: PullHead,
  signed: Signed[],
): Promise<string[]> {
  const { pulls, people } = context.github;
  const ofHead = signed.filter(
    (given) => given.head !== undefined && onlyLinksDiffer(context, settings, given.head, head),
  );
  // Against another base, the same commit is another change.
  const events = ofHead.length > 0 ? await pulls.events(pull.number) : [];
  const since = events.findLast(({ kind }) => kind === 'base_ref_changed')?.createdAt ?? 0;
  const signers = new Set<string>();
  for (const { login, at } of ofHead) if (at > since && (await people.mayWrite(login))) signers.add(login);
  return [...signers];
}

/** Gives a function that says how a pull request's sign-off stands. Undefined without a CODEOWNERS file. */
export async function openSignOff(
  context: GitHubContext,
  pull: PullRequest,
): Promise<((thread: Thread) => Promise<SignOff>) | undefined> {
  const head = await openPullHead(context, pull);
  const rules = readOwners(context.git.treeAt(head.tip));
  if (!rules) return undefined;
  const owned = ownedPathsOf(context.git.changedPaths(head.mergeBase, head.head), rules);
  const logins = new Map<string, string[] | undefined>();
  for (const owner of new Set(owned.flatMap(({ owners }) => owners)))
    logins.set(owner, (await loginsOf(context, head.settings, owner))?.map(handle));
  const isAmong = (owners: string[], login: string): boolean =>
    owners.some((owner) => logins.get(owner)?.includes(handle(login)));
  const reviews = owned.length > 0 ? await signedByReview(context.github, pull.number) : [];

  return async (thread) => {
    const signed = [...(await signedByComment(thread)), ...reviews].filter(({ login }) =>
      isAmong([...logins.keys()], login),
    );
    const signers = await validSigners(context, pull, head, signed);
    const voided = [...new Set(signed.map(({ login }) => login))].filter((login) => !signers.includes(login));
    const isOpen = ({ owners }: OwnedPaths): boolean => !signers.some((login) => isAmong(owners, login));
    const open = owned.filter(isOpen);
    const unknown = [...new Set(open.flatMap(({ owners }) => owners))].filter((owner) => !logins.get(owner));
    // Looking for the sweep costs API calls, and changes nothing while an owner is missing.
    const sweep = open.length > 0 ? undefined : await sweepOf(context, pull, head, thread);
    return { head: head.head, signers, voided, owned, open, unknown, sweep };
  };
}
