import { VIDEO, type Scenario } from '#schemas/project/configs/master.schema.ts';
import { FindingsError, InputError, orThrow, UsageError } from '../core/failures.ts';
import { suggestionTail } from '../core/suggest.ts';
import { shortened } from '../core/wording.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import { hasVideo, isVideoOnly, onlyVideoIn, VIDEO_CANNOT_RUN } from '../project/configs/video.ts';
import type { Project } from '../project/project.ts';
import type { Runners } from '../project/runners/runners.ts';
import { withoutCollisions } from './collisions.ts';
import type { ConcurrencyFilter } from './concurrency.ts';
import { evalOnly, evalRows, pickAll, pickEvals } from './evals.ts';
import { expandAll, hasParam, type RowFilter } from './expand.ts';
import { requireKeys } from './keys.ts';
import {
  atConcurrencies,
  concurrenciesOf,
  isAgentic,
  measuredConcurrencies,
  scenarioName,
  type SourcedRow,
} from './row.ts';
import { trim } from './trim.ts';

/** The flags of `matrix full-sweep`, or with `configKeys`, of `matrix test-config`. */
export interface Selection extends ConcurrencyFilter {
  configKeys?: string[];
  modelPrefix?: string[];
  precision?: string[];
  framework?: string[];
  runnerType?: string[];
  singleNode?: boolean;
  multiNode?: boolean;
  scenarioType?: (Scenario | typeof VIDEO)[];
  seqLens?: string[];
  maxTp?: number;
  maxEp?: number;
  param?: RowFilter['param'];
  runnerNodeFilter?: string;
  noEvals?: boolean;
  evalsOnly?: boolean;
  allEvals?: boolean;
  trimConc?: boolean;
  smoke?: boolean;
}

export function checkSelection({ minConc = 1, maxConc = Infinity, stepSize = 2, ...flags }: Selection): void {
  if (flags.scenarioType?.includes(VIDEO)) throw new InputError(VIDEO_CANNOT_RUN.en);
  if (stepSize < 2) throw new UsageError('--step-size must be at least 2, or a range would never end');
  if (minConc > maxConc) throw new UsageError(`--min-conc ${minConc} is above --max-conc ${maxConc}`);
  if (flags.noEvals && (flags.evalsOnly || flags.allEvals)) {
    throw new UsageError('--no-evals excludes --evals-only and --all-evals');
  }
  if (flags.smoke && (flags.noEvals || flags.evalsOnly || flags.allEvals || flags.trimConc)) {
    throw new UsageError('--smoke excludes --no-evals, --evals-only, --all-evals and --trim-conc');
  }
}

function selectedKeys({ masters }: Project, { configKeys, modelPrefix }: Selection): string[] {
  if (!configKeys && masters.faults.length > 0) throw new FindingsError(masters.faults);
  const keys = configKeys ? requireKeys(masters, configKeys) : masters.keys;
  return keys.filter((key) => modelPrefix?.some((prefix) => key.startsWith(prefix)) ?? true);
}

function filterFor({ config }: NamedConfig, selection: Selection, runners: Runners): RowFilter | undefined {
  const { precision, framework, runnerType, singleNode, multiNode, runnerNodeFilter: text } = selection;
  const allows = (choices: string[] | undefined, value: string): boolean => choices?.includes(value) ?? true;
  if (!allows(precision, config.precision) || !allows(framework, config.framework)) return undefined;
  if (!allows(runnerType, config.runner)) return undefined;
  if ((singleNode || multiNode) && !(config.multinode ? multiNode : singleNode)) return undefined;

  const filter = { ...selection, scenarios: selection.scenarioType };
  if (text === undefined) return filter;
  const ownLabel = selection.configKeys ? [config.runner] : [];
  const candidates = new Set([...ownLabel, ...(runners.names(config.runner) ?? [])]);
  const runnerNames = [...candidates].filter((name) => name.includes(text));
  return runnerNames.length > 0 ? { ...filter, runnerNames } : undefined;
}

function withEvals(rows: SourcedRow[], flags: Selection, project: Project): SourcedRow[] {
  if (flags.smoke) {
    const evals = evalRows(rows, project, false).map((each) => atConcurrencies(each, measuredConcurrencies(each.row)));
    return [...trim(rows), ...trim(evals)];
  }
  const { settings } = project;
  const { 'trim-before-selecting': trimsFirst, 'trim-keeps-suite': keepsSuite } = settings.evals;
  const trimmed = (some: SourcedRow[]): SourcedRow[] => {
    if (!flags.trimConc) return some;
    // Without their suites, it can't be told which evals collide.
    return keepsSuite ? withoutCollisions(trim(some), settings) : trim(some, false);
  };
  if (!flags.evalsOnly && !flags.allEvals) return trimmed(flags.noEvals ? rows : pickEvals(rows, project));
  const marked = flags.allEvals ? pickAll(rows, settings) : pickEvals(rows, project, true);
  return trimsFirst ? evalOnly(trimmed(marked)) : trimmed(evalOnly(marked));
}

type Matcher<T> = (value: T, found: SourcedRow) => boolean;

/** Notes about filters that kept more or fewer rows than the user may expect. */
function notesOn(selection: Selection, expanded: SourcedRow[], chosen: SourcedRow[]): string[] {
  const unmatched = <T extends string | number | string[]>(
    flag: string,
    values: T[] | undefined,
    matches: Matcher<T>,
  ): string[] =>
    (values ?? [])
      .filter((value) => !expanded.some((found) => matches(value, found)))
      .map((value) => `no selected row has ${flag} ${[value].flat().join('=')}`);
  const notes = [
    unmatched('--model-prefix', selection.modelPrefix, (value, { config }) => config.key.startsWith(value)),
    unmatched('--precision', selection.precision, (value, { row }) => row.precision === value),
    unmatched('--framework', selection.framework, (value, { row }) => row.framework === value),
    unmatched('--runner-type', selection.runnerType, (value, { config }) => config.config.runner === value),
    unmatched('--scenario-type', selection.scenarioType, (value, { located }) => located.scenario === value),
    unmatched('--seq-lens', selection.seqLens, (value, { row }) => scenarioName(row) === value),
    unmatched('--param', selection.param, (pair, { row }) => hasParam(row.params, pair)),
    unmatched('--conc', selection.conc, (value, { row }) => concurrenciesOf(row).includes(value)),
  ].flat();
  const fixedOnly = { '--seq-lens': selection.seqLens, '--max-tp': selection.maxTp, '--max-ep': selection.maxEp };
  const agentic = chosen.filter(({ row }) => isAgentic(row)).length;
  for (const [flag] of Object.entries(fixedOnly).filter(([, value]) => value !== undefined && agentic > 0)) {
    notes.push(
      `${flag} does not filter agentic rows, so ${agentic} stay; add --scenario-type fixed-seq-len to drop them`,
    );
  }
  if (chosen.length === 0)
    notes.push(expanded.length > 0 ? 'none of the selected rows is picked for evals' : 'the filters leave no row');
  return notes;
}

/** Video scenarios give no rows. It is an error to name a config that has nothing else. */
function videoNotes({ masters }: Project, keys: string[], { configKeys }: Selection): string[] {
  const configs = keys.flatMap((key) => masters.config(key).value ?? []).filter(({ config }) => hasVideo(config));
  const named = configs.find((each) => configKeys?.includes(each.key) && isVideoOnly(each));
  if (named) throw new InputError(onlyVideoIn(named.key).en);
  const names = shortened(configs.map(({ key }) => key).join(', '), 200);
  return configs.length > 0 ? [`${VIDEO_CANNOT_RUN.en}, so it is left out of ${names}`] : [];
}

/** The rows that a matrix command asks for. It fails rather than leave out a config that it can't read. */
export function selectRows(project: Project, selection: Selection): { rows: SourcedRow[]; notes: string[] } {
  checkSelection(selection);
  const missing = project.missingConfigs();
  if (missing) throw new FindingsError(missing);
  const runners = orThrow(project.runners);
  const undeclared = selection.runnerType?.find((label) => !runners.names(label));
  if (undeclared !== undefined) {
    const hint = suggestionTail(undeclared, runners.labels);
    throw new InputError(`${project.runnersFile} declares no label \`${undeclared}\`${hint}`);
  }
  const keys = selectedKeys(project, selection);
  const expanded = orThrow(expandAll(project, keys, (named) => filterFor(named, selection, runners)));
  const rows = withEvals(expanded, selection, project);
  return { rows, notes: [...videoNotes(project, keys, selection), ...notesOn(selection, expanded, rows)] };
}
