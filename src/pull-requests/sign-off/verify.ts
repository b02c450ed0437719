import { canonical } from '../../core/digest.ts';
import { STATUS_NAMES } from '../../core/names.ts';
import type { GitHub, PullRequest, Status } from '../../ports/github.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { writeSection, type Revise } from '../comment/store.ts';
import type { GitHubContext } from '../context.ts';
import { onlyLinksDiffer } from '../links-only.ts';
import { openPullHead, type PullHead } from '../pull-head.ts';
import { uncovered } from '../reuse/coverage.ts';
import { newestPassed } from '../reuse/sources.ts';
import { ownedPathsOf, readOwners, type OwnedPaths } from './codeowners.ts';
import { isComplete, signOffText, statusLine, type SignOff } from './section.ts';
import { readSigned, signaturesIn, type Signed } from './signatures.ts';
const MOST_ROUNDS = 3;

const handle = (name: string): string => name.replace(/^@/, '').toLowerCase();

async function loginsOf({ teams }: GitHubContext, settings: Settings, owner: string): Promise<string[] | undefined> {
  const listed = Object.entries(settings['sign-off'].teams).find(([name]) => handle(name) === handle(owner));
  if (listed) return listed[1];
  if (!owner.startsWith('@')) return undefined;
  const [name = '', slug] = handle(owner).split('/');
  return slug === undefined ? [name] : teams?.teamMembers(name, slug);
}

async function sweepOf({ github }: GitHubContext, pull: PullRequest, head: PullHead): Promise<SignOff['sweep']> {
  const plan = head.mergePlan();
  if (!plan) return 'unplanned';
  if (plan.jobs.length === 0) return 'needless';
  const passed = await newestPassed(github, pull, ({ measured }) => uncovered(plan, measured).length === 0);
  return passed ? 'passed' : 'missing';
}

async function ownerApprovals(
  context: GitHubContext,
  { head, settings }: PullHead,
  owned: OwnedPaths[],
  signed: Signed[],
): Promise<Omit<SignOff, 'sweep'>> {
  const isValid = (given: Signed): boolean =>
    given.head !== undefined && onlyLinksDiffer(context, settings, given.head, head);
  const signers = [...new Set(signed.filter(isValid).map(({ login }) => login))];
  const voided = [...new Set(signed.map(({ login }) => login))].filter((login) => !signers.includes(login));
  const logins = new Map<string, string[] | undefined>();
  for (const owner of new Set(owned.flatMap(({ owners }) => owners)))
    logins.set(owner, await loginsOf(context, settings, owner));
  const hasSigned = (owner: string): boolean =>
    (logins.get(owner) ?? []).some((login) => signers.map(handle).includes(handle(login)));
  const open = owned.filter(({ owners }) => !owners.some(hasSigned));
  const unknown = [...new Set(open.flatMap(({ owners }) => owners))].filter((owner) => !logins.get(owner));
  return { head, signers, voided, owned, open, unknown };
}

export async function signOffStatus(github: GitHub, sha: string): Promise<Status | undefined> {
  return (await github.commits.statuses(sha)).find(({ context }) => context === STATUS_NAMES.signOff);
}

/** Brings the sign-off's status and section up to date. Undefined, with nothing written, without a CODEOWNERS file. */
export async function verifySignOff(context: GitHubContext, pull: PullRequest): Promise<Status | undefined> {
  const { github } = context;
  const head = await openPullHead(context, pull);
  const rules = readOwners(context.git.treeAt(head.tip));
  if (!rules) return undefined;
  const owned = ownedPathsOf(context.git.changedPaths(head.mergeBase, head.head), rules);
  const sweep = await sweepOf(context, pull, head);
  let signed = await readSigned(github, pull.number);
  for (let round = 1; ; round++) {
    const signOff = { ...(await ownerApprovals(context, head, owned, signed)), sweep };
    const state = isComplete(signOff) ? 'success' : 'pending';
    const status: Status = { context: STATUS_NAMES.signOff, state, description: statusLine(signOff), url: pull.url };
    // GitHub allows a commit 1,000 statuses of one name, and this code runs for every label and comment.
    const present = await signOffStatus(github, head.head);
    if (present?.state !== state || present.description.slice(0, 100) !== status.description.slice(0, 100))
      await github.commits.setStatus(head.head, status);
    // After a later push, the run of that push writes the section.
    if ((await github.pulls.get(pull.number)).head.sha !== head.head) return status;
    const content: Revise = (previous) => ({ ...signOffText(signOff), data: signaturesIn(previous) });
    await writeSection(github, { pullRequest: pull.number, section: 'sign-off', content });
    // Another run may have recorded a sign-off meanwhile, and this one may just have overwritten its verdict.
    const before = canonical(signed);
    signed = await readSigned(github, pull.number);
    if (canonical(signed) === before || round === MOST_ROUNDS) return status;
  }
}
