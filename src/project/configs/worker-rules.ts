import { FIELD_TABLE, type FieldRow } from '#schemas/project/configs/fields.schema.ts';
import { defaultVariableOf, isReservedVariable, isTooLong } from '../variables.ts';
import { entrySettings, isSingleNode, statesGpus, workersOf, writtenRoles, type LocatedEntry } from './entries.ts';
import type { Config } from './master.schema.ts';
import { tooLong, violation, type Violation } from './violation.ts';

/** The variables that say what a single-node point is, by the fields from which they come. */
const POINT_VARIABLES = new Map(
  Object.entries<FieldRow>(FIELD_TABLE)
    .filter(([, { on }]) => on.includes('worker'))
    .map(([name, { variable = defaultVariableOf(name) }]) => [variable, name] as const),
)
  .set('ISL', 'isl')
  .set('OSL', 'osl')
  .set('CONC', 'conc-list');

export function* workerRules(located: LocatedEntry): Generator<Violation> {
  for (const { at, worker } of workersOf(located)) {
    if (worker.tp % worker['dcp-size'] === 0) continue;
    yield violation(
      [...at, 'dcp-size'],
      `\`dcp-size\` (${worker['dcp-size']}) must divide \`tp\` (${worker.tp}), whose GPUs it shares`,
      `\`dcp-size\`（${worker['dcp-size']}）必须整除 \`tp\`（${worker.tp}），二者共用同一组 GPU`,
    );
  }
  for (const { name, value, path: at } of entrySettings(located)) {
    if (isReservedVariable(name))
      yield violation(
        at,
        `a setting may not replace \`${name}\`, which the runner relies on`,
        `设置不能覆盖 runner 所依赖的 \`${name}\``,
      );
    else if (isSingleNode(located.entry) && POINT_VARIABLES.has(name))
      yield violation(
        at,
        `this would replace \`${POINT_VARIABLES.get(name)}\`, so results would state a value that did not run; set that field instead`,
        `此设置会覆盖 \`${POINT_VARIABLES.get(name)}\`，结果中记录的值将与实际运行的不符；请直接修改该字段`,
      );
    else if (isTooLong(name, value)) yield tooLong(at);
  }
}

export function* roleRules(config: Config, located: LocatedEntry): Generator<Violation> {
  const { entry, path } = located;
  if (isSingleNode(entry)) return;
  const { worker, prefill, decode, 'num-nodes': nodes } = entry;
  if (worker && config.disagg) {
    yield violation(
      [...path, 'worker'],
      'a disaggregated config needs `prefill` and `decode`, not `worker`',
      'PD 分离配置需要 `prefill` 和 `decode`，而不是 `worker`',
    );
  } else if (
    worker
      ? prefill || decode || (nodes === undefined && !statesGpus(located))
      : !prefill || !decode || nodes !== undefined
  ) {
    yield violation(
      [...path, nodes === undefined ? (writtenRoles(entry)[0]?.[0] ?? '') : 'num-nodes'],
      'a multi-node entry needs either `prefill` and `decode`, or `worker` and `num-nodes`',
      '多节点条目需要 `prefill` 加 `decode`，或者 `worker` 加 `num-nodes`',
    );
  } else if (prefill && decode && (prefill.hardware === undefined) !== (decode.hardware === undefined)) {
    yield violation(
      [...path, prefill.hardware === undefined ? 'decode' : 'prefill', 'hardware'],
      'set `hardware` on both roles or on neither',
      '`hardware` 要么两个角色都设置，要么都不设置',
    );
  } else if (prefill?.['num-worker'] === 0 && decode?.['num-worker'] === 0) {
    yield violation(
      [...path, 'prefill', 'num-worker'],
      'neither role has a worker, so nothing would serve',
      '两个角色都没有 worker，无法提供服务',
    );
  }
}

export function* dwdpRules({ entry, path }: LocatedEntry): Generator<Violation> {
  for (const [name, role] of writtenRoles(entry).filter(([, role]) => (role['dwdp-size'] ?? 1) > 1)) {
    const degrees = (['tp', 'ep', 'pp', 'dcp-size', 'pcp-size'] as const).find((field) => role[field] !== 1);
    const other = role['dp-attn'] ? 'dp-attn' : degrees;
    if (name !== 'prefill' || role['num-worker'] === 0) {
      yield violation(
        [...path, name, 'dwdp-size'],
        'only a `prefill` role that has workers may have a `dwdp-size` above 1',
        '只有带 worker 的 `prefill` 角色才能把 `dwdp-size` 设为大于 1',
      );
    } else if (other) {
      const value = other === 'dp-attn' ? 'false' : '1';
      yield violation(
        [...path, name, other],
        `with a \`dwdp-size\` above 1, \`${other}\` must be ${value}`,
        `\`dwdp-size\` 大于 1 时，\`${other}\` 必须是 ${value}`,
      );
    }
  }
}

export function* statedGpuRules(entries: readonly LocatedEntry[]): Generator<Violation> {
  if (!entries.some(statesGpus)) return;
  for (const { at } of entries.flatMap(workersOf).filter(({ worker }) => worker['gpus-per-worker'] === undefined)) {
    yield violation(
      at,
      '`gpus-per-worker` is required here, since other workers of this config have it',
      '此配置的其他 worker 写有 `gpus-per-worker`，因此这里也必须写',
    );
  }
}
