import { SCENARIOS } from '#schemas/project/configs/master.schema.ts';
import { evalFieldsOf, type AddedEntry } from '../changelog/change.ts';
import { groupBy, without } from '../core/collections.ts';
import { finding, type Bilingual, type Diagnostic } from '../core/diagnostic.ts';
import { canonical } from '../core/digest.ts';
import type { Result } from '../core/failures.ts';
import { mergeOver } from '../core/values.ts';
import { expandAll } from '../matrix/expand.ts';
import type { Row } from '../matrix/row.schema.ts';
import {
  atConcurrencies,
  concurrenciesOf,
  isAgentic,
  isMultiNode,
  topologyOf,
  type SourcedRow,
} from '../matrix/row.ts';
import type { Project } from '../project/project.ts';
import { valueOf } from '../yaml/scalars.ts';
import type { Change } from './change.ts';
import { pointsOf, sourceOf, type Point } from './diff/points.ts';
import { keysOf, scenariosOf } from './entry-rows.ts';
import { pointDigest } from './inputs/compare.ts';
import { inputsUnder } from './inputs/project.ts';
import type { Policy } from './plan.schema.ts';

/** Rows whose points a viewer draws as one curve. */
function seriesOf(row: Row): string {
  return canonical([
    [row.model, row['model-prefix'], row.precision, row.framework, row.runner, 'disagg' in row && row.disagg],
    isAgentic(row) ? row['kv-offloading'] !== 'none' : [row.isl, row.osl, row['spec-decoding']],
    isMultiNode(row) ? [row.prefill.hardware ?? '', row.decode.hardware ?? ''] : [],
  ]);
}

function conflicts(entries: AddedEntry[], policy: Policy): Diagnostic[] {
  const mixed = entries.some(({ entry }) => !entry['append-only']);
  return entries
    .filter(({ entry }) => entry['append-only'])
    .flatMap(({ document, index, entry }) => {
      const messages: Bilingual[] = evalFieldsOf(entry).map((field) => ({
        en: `an append-only entry runs no evals, so it can't have \`${field}\``,
        zh: `\`append-only\` 条目不运行评测，因此不能带 \`${field}\``,
      }));
      if (policy.allEvals || policy.evalsOnly) {
        messages.push({
          en: "an append-only entry runs no evals, so it can't go with an eval label",
          zh: '`append-only` 条目不运行评测，因此不能与评测标签同时使用',
        });
      }
      if (mixed) {
        messages.push({
          en: "append-only and ordinary entries can't share a change; split it in two",
          zh: '`append-only` 条目不能与普通条目出现在同一变更中；请拆成两个变更',
        });
      }
      const place = document.place([index, 'append-only']);
      return messages.map((message) => finding('changelog/append-only', place, message));
    });
}

/** The parts of a config that differ between the revisions: scenario names, and `''` for all the rest. */
function touchedParts(key: string, { base, head }: Change): string[] {
  if (base.masters.isSameIn(head.masters, key)) return [];
  const parts = ({ masters }: Project): Record<string, unknown> => {
    const node = masters.node(key);
    const config = node && masters.config(key).value?.config;
    return config ? { '': without(config, 'scenarios'), ...config.scenarios } : { '': node && valueOf(node) };
  };
  const [before, after] = [parts(base), parts(head)];
  return ['', ...SCENARIOS].filter((part) => canonical(before[part] ?? []) !== canonical(after[part] ?? []));
}

/** Keeps the concurrencies that `before` lacks for each topology. */
function addedRows(before: SourcedRow[], after: SourcedRow[]): SourcedRow[] {
  const had = new Set(before.flatMap(({ row }) => concurrenciesOf(row).map((conc) => `${conc} ${topologyOf(row)}`)));
  return after.flatMap((sourced) => {
    const added = concurrenciesOf(sourced.row).filter((conc) => !had.has(`${conc} ${topologyOf(sourced.row)}`));
    return added.length > 0 ? [atConcurrencies(sourced, added)] : [];
  });
}

function* scopeViolations(named: Map<string, Set<string>>, change: Change): Generator<Bilingual> {
  for (const key of new Set([...change.base.masters.keys, ...change.head.masters.keys])) {
    const scenarios = named.get(key);
    const unnamed = touchedParts(key, change).filter((part) => !scenarios || (part !== '' && !scenarios.has(part)));
    if (scenarios && !change.base.masters.has(key)) {
      yield {
        en: `\`${key}\` is a new config, with no curve to append to`,
        zh: `\`${key}\` 是新配置，没有可追加的曲线`,
      };
    } else if (unnamed.length > 0) {
      const what = scenarios ? `\`${key}\` (${unnamed.join(', ')})` : `\`${key}\``;
      yield {
        en: `the change touches ${what}, which no append-only entry names`,
        zh: `本次变更改动了 ${what}，但没有任何 \`append-only\` 条目列出它`,
      };
    }
  }
}

/**
 * Describes a point without two things that may have to change when points are added: its recipe's list of
 * concurrencies, and its script. `check` asks for a review of the script.
 */
function measurementIn(project: Project): (point: Point) => string {
  const { settings } = project;
  const paths = { ...settings.paths, scripts: { 'single-node': [], 'multi-node': [] } };
  const inputs = inputsUnder(project, { ...settings, paths });
  return ({ conc, sourced, recipe }) => {
    const content = recipe && mergeOver(recipe.content, { benchmark: { concurrencies: null } });
    return `${conc} ${pointDigest(sourceOf(sourced, { digest: canonical(content ?? null) }), inputs)}`;
  };
}

function* pointViolations(
  before: SourcedRow[],
  after: SourcedRow[],
  added: SourcedRow[],
  change: Change,
): Generator<Bilingual> {
  const [then, now] = [measurementIn(change.base), measurementIn(change.head)];
  const present = new Set(pointsOf(after, change.head).map(now));
  const lost = pointsOf(before, change.base).filter((point) => !present.has(then(point)));
  for (const [key, points] of groupBy(lost, ({ sourced }) => sourced.config.key)) {
    const at = [...new Set(points.map(({ conc }) => conc))].join(', ');
    yield {
      en: `the change removes or alters points of \`${key}\` (concurrency ${at}), whose old results would stay on the curve`,
      zh: `本次变更删除或修改了 \`${key}\` 的测点（并发 ${at}），而它们的旧结果仍会留在曲线上`,
    };
  }
  if (lost.length > 0) return;
  if (added.length === 0)
    yield {
      en: 'the change adds no point, so there is nothing to append',
      zh: '本次变更没有新增测点，没有可追加的内容',
    };
  const series = groupBy(before, ({ row }) => seriesOf(row));
  const incomparable = added.filter(
    ({ row }) => !series.get(seriesOf(row))?.every((old) => old.row.image === row.image),
  );
  for (const key of new Set(incomparable.map(({ config }) => config.key))) {
    yield {
      en: `\`${key}\` gets points on a series that did not have exactly this one image, so they would not be comparable`,
      zh: `\`${key}\` 新增测点所在的曲线此前并非只使用这一个镜像，结果无法对比`,
    };
  }
}

/** Narrows the rows of append-only entries to the added points, provided that adding points is all that the change does. */
export function appendedRows(
  entries: AddedEntry[],
  rows: SourcedRow[],
  change: Change,
  policy: Policy,
): Result<SourcedRow[]> {
  const first = entries.find(({ entry }) => entry['append-only']);
  if (!first) return { value: rows };
  const unreadable = [...change.head.masters.faults, ...conflicts(entries, policy)];
  if (unreadable.length > 0) return { error: unreadable };

  const hint = {
    en: 'drop `append-only` to measure these configs in full',
    zh: '去掉 `append-only` 即可完整测量这些配置',
  };
  const place = first.document.place([first.index, 'append-only']);
  const refusal = (messages: Bilingual[]): Result<never> => ({
    error: messages.map((message) => finding('changelog/append-only', place, message, { hint })),
  });

  const named = new Map<string, Set<string>>();
  for (const added of entries) {
    for (const key of keysOf(added, change.head).value ?? [])
      named.set(key, new Set([...(named.get(key) ?? []), ...scenariosOf(added)]));
  }
  const outOfScope = [...scopeViolations(named, change)];
  if (outOfScope.length > 0) return refusal(outOfScope);

  // Compare all scenarios: a config's own fields, such as its image, also affect those that the entry leaves out.
  const before = expandAll(change.base, [...named.keys()]);
  const after = expandAll(change.head, [...named.keys()]);
  if (after.error) return after;
  if (before.error) {
    const message = {
      en: "the base's configs can't be expanded, so the added points are unknown",
      zh: '目标分支的配置无法展开，无法确定新增了哪些测点',
    };
    return refusal([message]);
  }
  const added = addedRows(before.value, rows);
  const violations = [...pointViolations(before.value, after.value, added, change)];
  return violations.length > 0 ? refusal(violations) : { value: added };
}
