import type { AddedEntry } from '../changelog/change.ts';
import { distinctFindings, finding, type Bilingual, type Diagnostic } from '../core/diagnostic.ts';
import { resolveKeys } from '../matrix/keys.ts';
import { fragmentRowFaults } from '../matrix/recipes/faults.ts';
import { isAgentic, scenarioName, type SourcedRow } from '../matrix/row.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { Path } from '../yaml/nodes.ts';
import type { Change } from './change.ts';
import type { SweepRows } from './entry-rows.ts';
import type { Policy } from './plan.schema.ts';

function unplannedLengths(rows: SourcedRow[], { rows: { 'seq-lens': allowed } }: Settings): Diagnostic[] {
  const others = rows.filter(
    ({ row }) => allowed.length > 0 && !isAgentic(row) && !allowed.includes(scenarioName(row)),
  );
  return others.map(({ row, config: { key, document }, located }) => {
    const message = {
      en: `a sweep runs only the sequence lengths ${allowed.join(' and ')}, and these are ${scenarioName(row)}`,
      zh: `扫描只运行 ${allowed.join(' 和 ')} 的序列长度，而这里是 ${scenarioName(row)}`,
    };
    const hint = { en: 'the setting `rows.seq-lens` lists them', zh: '允许的长度由设置 `rows.seq-lens` 决定' };
    return finding('config/schema', document.place([...located.path.slice(0, -2), 'isl']), message, {
      config: key,
      hint,
    });
  });
}

export const sweepRefusals = ({ throughput, evals }: SweepRows, project: Project): Diagnostic[] =>
  distinctFindings([
    ...unplannedLengths(throughput, project.settings),
    ...fragmentRowFaults([...throughput, ...evals], project),
  ]);

/** A retired entry names configs that the base has and the head lacks. */
export function retirementFaults(
  { document, index, entry }: AddedEntry,
  { base, head }: Change,
  policy: Policy,
): Diagnostic[] {
  if (!entry.retired) return [];
  const messages = entry['config-keys'].flatMap((pattern, position): [Path, Bilingual][] => {
    const at = [index, 'config-keys', position];
    const [stays] = resolveKeys(head.masters, [pattern]).keys.filter((key) => base.masters.has(key));
    const { keys, complete } = resolveKeys(base.masters, [pattern]);
    if (stays !== undefined) {
      const en = `\`${stays}\` is still a config, so it can't be retired; remove it from its master file`;
      return [[at, { en, zh: `\`${stays}\` 仍是有效配置，不能标记为 \`retired\`；请先从主配置文件中删除它` }]];
    }
    const en = `no config of the base matches \`${pattern}\`, so there is nothing to retire`;
    return keys.length > 0 || !complete
      ? []
      : [[at, { en, zh: `目标分支中没有与 \`${pattern}\` 匹配的配置，没有可下线的配置` }]];
  });
  if (policy.allEvals || policy.evalsOnly) {
    const en = "a retired entry runs nothing, so it can't go with an eval label";
    messages.push([[index, 'retired'], { en, zh: '`retired` 条目不运行任何任务，因此不能与评测标签同时使用' }]);
  }
  return messages.map(([at, message]) => finding('changelog/retired', document.place(at), message));
}
