import { isSingleNode, type LocatedEntry } from './entries.ts';
import type { Config } from './master.schema.ts';
import { violation, type Violation } from './violation.ts';

export function* powerRules(config: Config, located: LocatedEntry): Generator<Violation> {
  const { entry, path } = located;
  if (!isSingleNode(entry) && entry['cpu-power'] && !entry.power) {
    yield violation(
      [...path, 'cpu-power'],
      'on several nodes, `cpu-power` needs `power: true`',
      '多节点条目的 `cpu-power` 需要 `power: true`',
    );
  }
  if (located.scenario !== 'fixed-seq-len' || !located.item['require-power']) return;
  const at = [...path.slice(0, -2), 'require-power'];
  if (located.item.isl !== 8192 || located.item.osl !== 1024) {
    yield violation(
      at,
      '`require-power` works only with `isl: 8192` and `osl: 1024`',
      '`require-power` 只适用于 `isl: 8192` 和 `osl: 1024`',
    );
  } else if (!config.multinode && config['srt-recipe-dir'] !== undefined) {
    yield violation(
      at,
      'with `srt-recipe-dir`, only a multi-node config may have `require-power` here',
      '使用 `srt-recipe-dir` 时，只有多节点配置可以在此处设置 `require-power`',
    );
  }
}
