import { REFRESH_VERSION, type Candidate } from '#schemas/pull-requests/refresh/progress.schema.ts';
import { awaitResult, InputError, orThrow, UsageError } from '../../core/failures.ts';
import { suggestionTail } from '../../core/suggest.ts';
import { configKeys, imageStatus } from '../../images/outdated.ts';
import { checkChoice, chosenImage } from '../../images/targets.ts';
import { resolveKeys } from '../../matrix/keys.ts';
import { openProject } from '../../plan/open.ts';
import { hasLabel } from '../../plan/policy.ts';
import type { Context } from '../../ports/context.ts';
import { ACTIONS_BOT } from '../../ports/github.ts';
import { advanceCandidate } from './advance.ts';
import { BRANCH_PREFIX, type CandidateReport } from './candidate.ts';
import type { RefreshContext, RefreshServices } from './context.ts';
import { start } from './start.ts';

export interface RefreshOptions {
  /** Start this config now, whatever the settings' list, limit and cool-down say. */
  config?: string;
  /** For `config`, in place of its newest release. */
  image?: string;
  dryRun?: boolean;
}

export interface RefreshResult {
  candidates: CandidateReport[];
  /** Of the first candidate that had an error. The other candidates are still processed. */
  exitCode: number;
}

/** A candidate in one of these states does not count towards `max-open`. */
const INACTIVE_STATES: CandidateReport['state'][] = ['closed', 'handed-off', 'skipped'];

async function openRefresh(context: Context, services: RefreshServices, dryRun: boolean): Promise<RefreshContext> {
  const { github } = services;
  if ((await github.people.viewer()) === ACTIONS_BOT) {
    throw new UsageError(
      "the refresh needs a GitHub App's token or a personal one: a label that GITHUB_TOKEN adds starts no sweep",
    );
  }
  const branch = await github.branches.defaultName();
  const tip = await github.branches.tip(branch);
  if (tip === undefined) throw new InputError(`${github.repo} has no branch ${branch}`);
  const commit = context.git.commitOf(tip);
  const project = openProject(context, { head: commit });
  const { refresh: rules, labels } = project.settings;
  const [label, primary] = [rules['sweep-label'], Object.keys(labels.primary)];
  if (!hasLabel(primary, label))
    throw new InputError(
      `the setting \`refresh.sweep-label\` is \`${label}\`, which is not a primary label${suggestionTail(label, primary)}`,
    );
  return { ...context, ...services, dryRun, base: { branch, commit, project } };
}

/** The configs that the settings list and that have a newer release. */
async function outdatedKeys({ base: { project }, registry, log }: RefreshContext): Promise<string[]> {
  const { keys, unmatched } = resolveKeys(project.masters, project.settings.refresh.configs);
  for (const pattern of unmatched) log.warning(`\`${pattern}\` in the setting \`refresh.configs\` matches no config`);
  const configs = keys.flatMap((key) => project.masters.config(key).value ?? []);
  const statuses = await Promise.all(configs.map((named) => imageStatus(registry, named)));
  for (const reason of new Set(statuses.flatMap(({ status, reason }) => (status === 'unchecked' ? [reason] : []))))
    log.warning(`some images could not be checked: ${reason}`);
  return statuses.filter(({ status }) => status === 'outdated').map(({ config }) => config);
}

async function begin(
  context: RefreshContext,
  config: string,
  options: RefreshOptions,
  report: CandidateReport,
): Promise<void> {
  const { project } = context.base;
  const named = orThrow(project.masters.config(config));
  const byHand = options.config !== undefined;
  const choice = { image: options.image, latest: options.image === undefined, pin: project.settings.refresh.pin };
  const image = await chosenImage(context.registry, named, choice);
  if (image === undefined)
    return void Object.assign(report, { state: 'skipped', reason: `it already has ${named.config.image}` });
  report.image = image;
  const candidate: Candidate = { version: REFRESH_VERSION, config, from: named.config.image, image };
  const pull = await start(context, candidate, byHand, report);
  if (pull) await advanceCandidate(context, pull, report);
}

/** Takes the due steps on every candidate's pull request, starts new ones while there is room, and never waits for a run. */
export async function refresh(
  outer: Context,
  services: RefreshServices,
  options: RefreshOptions,
): Promise<RefreshResult> {
  if (options.image !== undefined) {
    if (options.config === undefined) throw new UsageError('an image needs the config that is to get it');
    checkChoice(options);
  }
  const context = await openRefresh(outer, services, options.dryRun ?? false);
  const { project } = context.base;
  const asked = options.config === undefined ? undefined : configKeys(project, [options.config]);
  if (asked && asked.length > 1)
    throw new UsageError(`\`${options.config}\` matches ${asked.length} configs; name one`);

  const result: RefreshResult = { candidates: [], exitCode: 0 };
  const addReport = async (work: (report: CandidateReport) => Promise<void>, config?: string): Promise<void> => {
    const report: CandidateReport = { ...(config !== undefined && { config }), steps: [], state: 'error' };
    result.candidates.push(report);
    const { error } = await awaitResult(work(report));
    if (error) report.reason = error.message;
    result.exitCode ||= error?.exitCode ?? 0;
  };

  const taken = new Set<string | undefined>();
  for (const head of context.git.remote.branches(BRANCH_PREFIX)) {
    const pulls = await context.github.pulls.list({ state: 'all', head });
    const pull = pulls.find(({ state }) => state === 'open') ?? pulls[0];
    if (!pull || pull.mergedAt !== undefined) continue;
    await addReport((report) => advanceCandidate(context, pull, report));
    const { config, state, steps } = result.candidates.at(-1) ?? {};
    if (pull.state === 'open' && state !== 'closed') taken.add(config);
    // Don't report a branch that is only left over from a closed pull request.
    else if (steps?.length === 0 && state !== 'error') result.candidates.pop();
  }

  const isOpen = ({ state, pullRequest }: CandidateReport): boolean =>
    !INACTIVE_STATES.includes(state) && (pullRequest !== undefined || state === 'due');
  const hasRoom = (): boolean => result.candidates.filter(isOpen).length < project.settings.refresh['max-open'];
  for (const config of asked ?? (hasRoom() ? await outdatedKeys(context) : [])) {
    if (asked || (hasRoom() && !taken.has(config)))
      await addReport((report) => begin(context, config, options, report), config);
  }
  return result;
}
