import { formatNumber } from '../../core/wording.ts';
import { entriesOf, statesGpus, type LocatedEntry } from './entries.ts';
import type { Config } from './master.schema.ts';
import { powerRules } from './power-rules.ts';
import { referenceRules } from './reference-rules.ts';
import { hasVideo, videoRules } from './video.ts';
import { violation, type Violation } from './violation.ts';
import { dwdpRules, roleRules, statedGpuRules, workerRules } from './worker-rules.ts';
import { paramRules, serveRules } from './own-engine-rules.ts';
import { combinationCount } from './params.ts';

/** For one config; InferenceX's largest has under a hundred. */
const MOST_POINTS = 5000;

function pointCount({ entry }: LocatedEntry): number {
  const { 'conc-list': list, 'conc-start': start = 1, 'conc-end': end = 1 } = entry;
  return list?.length ?? Math.ceil(Math.log2(Math.max(1, end / start))) + 1;
}

function* concurrencyRules({ entry, path }: LocatedEntry): Generator<Violation> {
  const { 'conc-list': list, 'conc-start': start, 'conc-end': end } = entry;
  if (list && (start !== undefined || end !== undefined)) {
    yield violation(
      [...path, 'conc-list'],
      'this entry has both `conc-list` and a range, so it is unclear which to run; keep one',
      '此条目同时有 `conc-list` 和范围，无法确定运行哪一个；请只保留一种',
    );
  } else if (!list && (start === undefined || end === undefined)) {
    yield violation(
      [...path, start === undefined ? 'conc-end' : 'conc-start'],
      'an entry needs `conc-list`, or both `conc-start` and `conc-end`',
      '条目需要 `conc-list`，或同时给出 `conc-start` 和 `conc-end`',
    );
  } else if (start !== undefined && end !== undefined && start > end) {
    yield violation(
      [...path, 'conc-start'],
      `\`conc-start\` (${start}) is above \`conc-end\` (${end}), so the range is empty`,
      `\`conc-start\`（${start}）大于 \`conc-end\`（${end}），范围为空`,
    );
  }
}

function* offloadRules(located: LocatedEntry): Generator<Violation> {
  const { entry, path } = located;
  if (located.scenario !== 'agentic-coding' || !('kv-offloading' in entry)) return;
  const offloads = entry['kv-offloading'] === 'dram';
  if (offloads && !entry['kv-offload-backend']) {
    yield violation(
      [...path, 'kv-offloading'],
      'offloading needs a `kv-offload-backend`',
      '启用卸载时需要 `kv-offload-backend`',
    );
  } else if (!offloads && entry['kv-offload-backend']) {
    yield violation(
      [...path, 'kv-offload-backend'],
      '`kv-offload-backend` has no effect unless `kv-offloading` is `dram`',
      '`kv-offloading` 不是 `dram` 时，`kv-offload-backend` 不会生效',
    );
  }
  if (offloads && located.dramUtilization === undefined && !statesGpus(located)) {
    yield violation(
      path.slice(0, -1),
      'an entry here offloads to `dram`, so this item needs `dram-utilization`',
      '这里有条目卸载到 `dram`，因此此项需要 `dram-utilization`',
    );
  }
}

function* sharedFieldRules(key: string, config: Config, entries: readonly LocatedEntry[]): Generator<Violation> {
  for (const field of ['router', 'kv-p2p-transfer'] as const) {
    const twice = config[field] === undefined ? undefined : entries.find(({ entry }) => field in entry);
    if (!twice) continue;
    yield violation(
      [...twice.path, field],
      `\`${field}\` is also set on the config; set it there or on entries, not both`,
      `配置上也设置了 \`${field}\`；只能在配置或条目其中一处设置`,
    );
  }
  if (!config.multinode) {
    for (const field of (['disagg', 'kv-p2p-transfer'] as const).filter((name) => config[name])) {
      yield violation([key, field], `\`${field}\` needs \`multinode: true\``, `\`${field}\` 需要 \`multinode: true\``);
    }
  } else if (config.disagg && config['kv-p2p-transfer'] === undefined) {
    const lacking = entries.filter(({ entry }) => !('kv-p2p-transfer' in entry));
    if (!lacking[0]) return;
    yield violation(
      lacking.length === entries.length ? [key, 'disagg'] : lacking[0].path,
      'a disaggregated config needs `kv-p2p-transfer`, on the config or on every entry',
      'PD 分离配置需要 `kv-p2p-transfer`：在配置上设置，或在每个条目上设置',
    );
  }
}

export function* crossFieldViolations(key: string, config: Config): Generator<Violation> {
  const entries = entriesOf(key, config);
  if (key.includes('*')) {
    yield violation(
      [key],
      'a config key may not contain `*`, which changelog entries use as a wildcard',
      '配置键不能包含 `*`，变更日志用它作通配符',
    );
  }
  if (entries.length === 0 && !hasVideo(config)) {
    yield violation(
      [key, 'scenarios'],
      'this config has no scenario, so it would run nothing',
      '此配置没有任何场景，不会运行任何任务',
    );
  }
  if (entries.some(({ scenario }) => scenario === 'agentic-coding') && !config.runner.startsWith('cluster:')) {
    yield violation(
      [key, 'runner'],
      `an agentic config must name one cluster, such as \`cluster:${config.runner}\`; on \`${config.runner}\` its points could run on different hardware`,
      `agentic 场景的配置必须指定一个集群，如 \`cluster:${config.runner}\`；使用 \`${config.runner}\` 时各测点可能落在不同硬件上`,
    );
  }
  const points = entries.reduce((sum, located) => sum + pointCount(located) * combinationCount(config, located), 0);
  if (points > MOST_POINTS) {
    yield violation(
      [key, 'scenarios'],
      `this config has ${formatNumber(points)} points, above the limit of ${formatNumber(MOST_POINTS)}`,
      `此配置有 ${formatNumber(points)} 个测点，超过 ${formatNumber(MOST_POINTS)} 个的上限`,
    );
    return;
  }
  yield* sharedFieldRules(key, config, entries);
  yield* videoRules(key, config);
  yield* statedGpuRules(entries);
  for (const located of entries) {
    yield* concurrencyRules(located);
    yield* workerRules(located);
    yield* roleRules(config, located);
    yield* offloadRules(located);
    yield* dwdpRules(located);
    yield* powerRules(config, located);
    yield* referenceRules(key, config, located);
    yield* paramRules(key, config, located);
    yield* serveRules(key, config, located);
  }
}
