import { SCENARIOS } from '#schemas/project/configs/master.schema.ts';
import type { ChangelogChange } from '../../changelog/change.ts';
import { downgraded, finding, type Diagnostic } from '../../core/diagnostic.ts';
import { nearest } from '../../core/suggest.ts';
import { pluralize } from '../../core/wording.ts';
import { expandAll } from '../../matrix/expand.ts';
import { resolveKeys } from '../../matrix/keys.ts';
import type { Change } from '../../plan/change.ts';
import { runsOnlyEvals, scenariosOf } from '../../plan/entry-rows.ts';
import { labelWith } from '../../plan/policy.ts';
import type { Project } from '../../project/project.ts';
import { scalarsIn } from '../../yaml/nodes.ts';
import type { ChangelogSubject } from './rule.ts';

/** Every `scenario key` that the added entries name. For a faulty entry it guesses, so the fault is reported once. */
function namedPairs({ head, added, entries }: ChangelogChange, { masters }: Project): Set<string> {
  const pairs = added.flatMap((index) => {
    const valid = entries.find((entry) => entry.index === index);
    const written = head?.located([index, 'config-keys']);
    const { keys, unmatched } = resolveKeys(masters, written ? scalarsIn(written).map(({ text }) => text) : ['*']);
    const meant = [...keys, ...unmatched.flatMap((pattern) => nearest(pattern, masters.keys) ?? [])];
    return (valid ? scenariosOf(valid) : SCENARIOS).flatMap((scenario) => meant.map((key) => `${scenario} ${key}`));
  });
  return new Set(pairs);
}

/** The change may only have fixed what kept the base from expanding a config, such as a missing runner fact. */
function baseCannotExpand(key: string, { base, head }: Change): boolean {
  if (!base.masters.has(key)) return base.masters.faults.length > 0;
  const sameText = base.masters.isSameIn(head.masters, key);
  return (sameText || base.runners.error !== undefined) && expandAll(base, [key]).error !== undefined;
}

/** Only a warning, since the change may be one that only the evals see. */
export function* checkEvalOnlyEntries({ diffs, changelog, change: { head } }: ChangelogSubject): Generator<Diagnostic> {
  const evalOnly = changelog.entries.filter(runsOnlyEvals).map(({ index }) => index);
  if (evalOnly.length === 0) return;
  const named = namedPairs(changelog, head);
  const others = changelog.added.filter((index) => !evalOnly.includes(index));
  const benchmarked = namedPairs({ ...changelog, added: others }, head);
  for (const { config, scenarios } of diffs) {
    const pairs = scenarios.map((scenario) => `${scenario} ${config}`);
    const document = head.masters.documentOf(config);
    if (!document || !pairs.some((pair) => named.has(pair) && !benchmarked.has(pair))) continue;
    const message = {
      en: `\`${config}\` has new or changed points, but its changelog entry runs only evals; old throughput and latency would still be shown for it`,
      zh: `\`${config}\` 有新增或变更的测点，但对应的变更日志条目只运行评测；发布的吞吐量和延迟仍是旧结果`,
    };
    const hint = {
      en: 'if the change can affect them, add an entry without `evals-only` and `all-evals`',
      zh: '如果本次变更可能影响性能，请再添加一个不带 `evals-only` 和 `all-evals` 的条目',
    };
    yield finding('changelog/missing-entry', document.place([config]), message, { config, hint, severity: 'warning' });
  }
}

export function* checkMissingEntries({ diffs, changelog, change, policy }: ChangelogSubject): Generator<Diagnostic> {
  const { head } = change;
  const named = namedPairs(changelog, head);
  const waiver = labelWith(head.settings, 'waives-changelog');
  for (const { config, added, changed, fields, scenarios } of diffs) {
    const lacking = scenarios.filter((scenario) => !named.has(`${scenario} ${config}`));
    const document = lacking.length > 0 ? head.masters.config(config).value?.document : undefined;
    if (!document) continue;
    if (baseCannotExpand(config, change)) {
      const message = {
        en: `whether \`${config}\` needs a changelog entry was not checked, since its points in the base can't be worked out`,
        zh: `无法算出 \`${config}\` 在目标分支中的测点，因此未检查它是否需要变更日志条目`,
      };
      yield finding('changelog/missing-entry', document.place([config]), message, { config, severity: 'notice' });
      continue;
    }
    const names = fields.slice(0, 3).map((field) => `\`${field}\``);
    const why = fields.length > 0 ? ` (${names.join(', ')}${fields.length > 3 ? ', …' : ''})` : '';
    const message = {
      en: `\`${config}\` has ${pluralize(added + changed, 'new or changed point')}${why}, but no added changelog entry names it for ${lacking.join(' and ')}; nothing would be measured, and old results would still be shown for it`,
      zh: `\`${config}\` 有 ${added + changed} 个新增或变更的测点${why}，但新增的变更日志条目没有覆盖它的 ${lacking.join(' 和 ')}；这些测点不会重测，发布的仍是旧结果`,
    };
    const command = '`sweepgate changelog add --description "…"`';
    const hint = {
      en: `run ${command}${waiver ? `, or add the label \`${waiver}\` if no run is needed` : ''}`,
      zh: `请运行 ${command}${waiver ? `；若无需运行，可添加 \`${waiver}\` 标签` : ''}`,
    };
    const found = finding('changelog/missing-entry', document.place([config]), message, { config, hint });
    yield policy.waivesChangelog ? downgraded(found, { en: 'waived by a label', zh: '已由标签豁免' }) : found;
  }
}
