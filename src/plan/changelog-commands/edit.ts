import path from 'node:path';
import { SCENARIOS, type Scenario } from '#schemas/project/configs/master.schema.ts';
import { linkedRepository } from '../../changelog/change.ts';
import { appendEntry, entryText, replacePlaceholders, type NewEntry } from '../../changelog/edit.ts';
import { pullRequestLink, type LinkRepository } from '../../changelog/links.ts';
import { FindingsError, InputError, orThrow, UsageError } from '../../core/failures.ts';
import { requireKeys } from '../../matrix/keys.ts';
import type { Context } from '../../ports/context.ts';
import type { Document } from '../../yaml/document.ts';
import { changelogChange, type Change } from '../change.ts';
import { fullDiff } from '../diff/command.ts';
import { keysOf, scenariosOf } from '../entry-rows.ts';
import { openChange } from '../open.ts';

export interface EditOptions extends LinkRepository {
  base?: string;
  dryRun?: boolean;
}

function linkTo({ git }: Context, pr: number, document: Document | undefined, options: EditOptions): string {
  const repo = options.repo ?? linkedRepository(document) ?? git.remoteRepository();
  if (repo === undefined)
    throw new UsageError('neither the changelog nor the git remotes name the repository; give --repo OWNER/NAME');
  return pullRequestLink({ ...options, repo }, pr);
}

/** The configs with new or changed points that no added entry names yet, and their scenarios where that saves jobs. */
function unmeasured(change: Change): Pick<NewEntry, 'config-keys' | 'scenario-type'> {
  const { entries } = orThrow(changelogChange(change));
  const isNamed = (key: string, scenario: Scenario): boolean =>
    entries.some((added) => keysOf(added, change.head).value?.includes(key) && scenariosOf(added).includes(scenario));
  const open = fullDiff(change)
    .map(({ config, scenarios }) => ({ config, scenarios: scenarios.filter((scenario) => !isNamed(config, scenario)) }))
    .filter(({ scenarios }) => scenarios.length > 0);
  if (open.length === 0)
    throw new InputError('no config has new or changed points that lack an entry; name the configs with --config-keys');
  const needed = SCENARIOS.filter((scenario) => open.some(({ scenarios }) => scenarios.includes(scenario)));
  const unneeded = SCENARIOS.filter((scenario) => !needed.includes(scenario));
  const saves = open.some(({ config }) =>
    unneeded.some((scenario) => change.head.masters.config(config).value?.config.scenarios[scenario]?.length),
  );
  return { 'config-keys': open.map(({ config }) => config), 'scenario-type': saves ? needed : undefined };
}

function removedConfigs({ base, head }: Change): ReturnType<typeof unmeasured> {
  if (head.masters.faults.length > 0) throw new FindingsError(head.masters.faults);
  const keys = base.masters.keys.filter((key) => !head.masters.has(key));
  if (keys.length === 0) throw new InputError('the change removes no config, so there is nothing to retire');
  return { 'config-keys': keys };
}

/** Appends an entry to the working tree's changelog, and returns its text. */
export function addEntry(
  context: Context,
  fields: Pick<NewEntry, 'description'> & Partial<NewEntry>,
  pr: number | undefined,
  options: EditOptions,
): string {
  if (fields.description.some((text) => text.trim() === '')) throw new UsageError('a description must not be empty');
  const change = openChange(context, options);
  const { masters, changelogFile } = change.head;
  const { head: document } = orThrow(changelogChange(change));
  const keys = fields['config-keys'];
  requireKeys(fields.retired ? change.base.masters : masters, keys ?? []);
  const subject = keys ? { 'config-keys': keys } : fields.retired ? removedConfigs(change) : unmeasured(change);
  const entry: NewEntry = {
    ...fields,
    ...subject,
    'scenario-type': fields['scenario-type'] ?? subject['scenario-type'],
    'pr-link': pr === undefined ? 'XXX' : linkTo(context, pr, document, options),
  };
  const bytes = appendEntry(document, entry);
  if (!options.dryRun) context.files.write(path.join(context.git.root, changelogFile), bytes);
  return entryText(entry);
}

/** Replaces the placeholders of the added entries, and says how many there were. */
export function linkEntries(context: Context, pr: number, options: EditOptions): { link: string; count: number } {
  const changelog = orThrow(changelogChange(openChange(context, options)));
  const link = linkTo(context, pr, changelog.head, options);
  const linked = replacePlaceholders(changelog, link, options);
  if (linked && !options.dryRun) context.files.write(path.join(context.git.root, changelog.file), linked.bytes);
  return { link, count: linked?.count ?? 0 };
}
