import { SCENARIOS, VIDEO, type Scenario } from '#schemas/project/configs/master.schema.ts';
import type { AddedEntry } from '../changelog/change.ts';
import { groupBy } from '../core/collections.ts';
import { finding, type Bilingual, type Diagnostic } from '../core/diagnostic.ts';
import { valueUnless, type Result } from '../core/failures.ts';
import { didYouMean } from '../core/suggest.ts';
import { withoutCollisions } from '../matrix/collisions.ts';
import { evalRows } from '../matrix/evals.ts';
import { expandAll } from '../matrix/expand.ts';
import { resolveKeys } from '../matrix/keys.ts';
import { isMultiNode, type SourcedRow } from '../matrix/row.ts';
import { isVideoOnly, onlyVideoIn, VIDEO_CANNOT_RUN } from '../project/configs/video.ts';
import type { Project } from '../project/project.ts';
import type { Document } from '../yaml/document.ts';
import type { Path } from '../yaml/nodes.ts';
import type { Policy } from './plan.schema.ts';

/** The rows to run, before any trimming. */
export interface SweepRows {
  throughput: SourcedRow[];
  evals: SourcedRow[];
}

export const scenariosOf = ({ entry }: AddedEntry): Scenario[] =>
  entry.retired ? [] : SCENARIOS.filter((scenario) => entry['scenario-type']?.includes(scenario) ?? true);

export const runsOnlyEvals = ({ entry }: AddedEntry): boolean => Boolean(entry['evals-only'] || entry['all-evals']);

/** The configs that an entry names. Those of a retired entry are gone. */
export const keysOf = ({ document, index, entry }: AddedEntry, project: Project): Result<string[]> =>
  entry.retired ? { value: [] } : matchKeys(document, index, entry['config-keys'], project);

/** The configs that match the `config-keys` of the entry at `index`, which may be invalid otherwise. */
export function matchKeys(
  document: Document,
  index: number,
  patterns: string[],
  { masters }: Project,
): Result<string[]> {
  const { keys, unmatched, complete } = resolveKeys(masters, patterns);
  if (!complete) return { error: masters.faults };
  const faults = unmatched.map((pattern) => {
    const message = {
      en: `no config matches \`${pattern}\`, so nothing would be measured for it`,
      zh: `没有与 \`${pattern}\` 匹配的配置，因此不会运行对应的任务`,
    };
    const place = document.place([index, 'config-keys', patterns.indexOf(pattern)]);
    return finding('changelog/unknown-key', place, message, { hint: didYouMean(pattern, masters.keys) });
  });
  return faults.length > 0 ? { error: faults } : { value: keys };
}

/** Remembers which scenarios of which configs earlier entries gave, so that none runs twice. */
class CoveredScenarios {
  private readonly pairs = new Set<string>();

  /** Marks these scenarios as covered. Returns the configs grouped by the scenarios that were not covered before. */
  take(keys: string[], scenarios: Scenario[]): { keys: string[]; scenarios: Scenario[] }[] {
    const left = keys.map((key) => ({
      key,
      scenarios: scenarios.filter((scenario) => !this.pairs.has(`${scenario} ${key}`)),
    }));
    for (const key of keys) for (const scenario of scenarios) this.pairs.add(`${scenario} ${key}`);
    const groups = groupBy(left, (each) => each.scenarios.join());
    groups.delete('');
    return [...groups.values()].map((group) => ({ keys: group.map(({ key }) => key), scenarios: group[0].scenarios }));
  }
}

function evalLabelConflict({ document, index }: AddedEntry): Diagnostic {
  const message = {
    en: '`no-evals` contradicts the label that asks for evals; remove one of them',
    zh: '`no-evals` 与要求运行评测的标签相互矛盾；请去掉其中一个',
  };
  return finding('changelog/schema', document.place([index, 'no-evals']), message);
}

/** Video is never implied. An entry asks for it by its scenario, or by naming a config that has no other. */
function videoFaults({ document, index, entry }: AddedEntry, { masters }: Project): Diagnostic[] {
  const fault = (path: Path, message: Bilingual): Diagnostic =>
    finding('changelog/no-jobs', document.place([index, ...path]), message);
  const position = entry['scenario-type']?.indexOf(VIDEO) ?? -1;
  if (position >= 0) return [fault(['scenario-type', position], VIDEO_CANNOT_RUN)];
  return entry['config-keys'].flatMap((key, at) => {
    const named = masters.has(key) && !entry.retired ? masters.config(key).value : undefined;
    return named && isVideoOnly(named) ? fault(['config-keys', at], onlyVideoIn(key)) : [];
  });
}

/** The rows that added entries ask for. Append-only entries still give all their points here. */
export function entryRows(entries: AddedEntry[], project: Project, policy: Policy): Result<SweepRows> {
  const faults: Diagnostic[] = [];
  const throughput: SourcedRow[][] = [];
  const evals: SourcedRow[][] = [];
  const [benchmarked, evaluated] = [new CoveredScenarios(), new CoveredScenarios()];
  const rowsOf = ({ keys, scenarios }: { keys: string[]; scenarios: Scenario[] }): SourcedRow[] => {
    const rows = expandAll(project, keys, () => ({ scenarios }));
    faults.push(...(rows.error ?? []));
    return rows.value ?? [];
  };

  // Entries with `all-evals` go first, or an earlier entry's narrower evals would be used instead of theirs.
  for (const added of entries.toSorted((a, b) => Number(b.entry['all-evals']) - Number(a.entry['all-evals']))) {
    const { entry } = added;
    const { value: keys = [], error: unknown = [] } = keysOf(added, project);
    faults.push(...unknown, ...videoFaults(added, project));
    if (entry['no-evals'] && (policy.allEvals || policy.evalsOnly)) faults.push(evalLabelConflict(added));
    if (!runsOnlyEvals(added) && !policy.evalsOnly) {
      throughput.push(...benchmarked.take(keys, scenariosOf(added)).map(rowsOf));
    }
    if (entry['no-evals'] || entry['append-only']) continue;
    for (const group of evaluated.take(keys, scenariosOf(added))) {
      const rows = evalRows(rowsOf(group), project, entry['all-evals'] || policy.allEvals);
      evals.push(rows.filter(({ row }) => !isMultiNode(row) || row.prefill.ep >= (entry['eval-min-prefill-ep'] ?? 0)));
    }
  }
  return valueUnless(faults, {
    throughput: throughput.flat(),
    evals: withoutCollisions(evals.flat(), project.settings),
  });
}
