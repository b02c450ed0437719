import {
  clusterStatusValidator,
  TELEMETRY_KIND,
  telemetryValidator,
} from '#schemas/cluster/capacity/telemetry.schema.ts';
import { InputError, toResult } from '../../core/failures.ts';
import { parseJson } from '../../core/json.ts';
import { pathOf, type Validator } from '../../core/schema/validator.ts';
import type { NodeCounts } from './nodes.ts';
import type { NodeReading } from './verdict.ts';

const OLDEST_MS = 120_000;
const FURTHEST_AHEAD_MS = 5000;

const unusable = (en: string, zh: string): NodeReading => ({
  error: { en: `the telemetry ${en}`, zh: `遥测数据${zh}` },
});

const fits = <T>(value: unknown, validator: Validator<T>): value is T => validator.errorsOf(value).length === 0;

/** Reports only where the error is, since the values may be private. */
function malformed(value: unknown, validator: Validator<unknown>): NodeReading {
  const [error] = validator.errorsOf(value);
  const steps: unknown[] = error ? [...pathOf(error), error.params.missingProperty] : [];
  const place = steps.filter(Boolean).join('.') || 'the top';
  return unusable(`is malformed at ${place}`, `格式有误（${place}）`);
}

/** One cluster's nodes at the time `now`. Doubtful data gives an error, and never counts as a free cluster. */
export function readTelemetry(bytes: Uint8Array, id: string, now: number): NodeReading {
  const { value } = toResult(InputError, () => parseJson('the telemetry', bytes));
  if (value === undefined) return unusable('is not JSON', '不是有效的 JSON');
  if (!fits(value, telemetryValidator)) return malformed(value, telemetryValidator);
  const { available, clusters } = value.data;
  if (!available) return unusable('says that it is unavailable', '显示其服务暂不可用');
  const age = now - Date.parse(value.generatedAt);
  if (Number.isNaN(age)) return unusable('is malformed at generatedAt', '格式有误（generatedAt）');
  const seconds = Math.ceil(age / 1000);
  if (age > OLDEST_MS) return unusable(`is stale: ${seconds} s old`, `已过期（生成于 ${seconds} 秒前）`);
  if (-age > FURTHEST_AHEAD_MS) return unusable('is dated in the future; check the clocks', '的时间在未来，请检查时钟');
  if (new Set(clusters.map(({ clusterId }) => clusterId)).size < clusters.length)
    return unusable('lists a cluster twice', '中有重复的集群');

  const cluster: unknown = clusters.find(({ clusterId }) => clusterId === id);
  if (!cluster) return unusable(`has no cluster ${id}`, `中没有集群 ${id}`);
  if (!fits(cluster, clusterStatusValidator)) return malformed(cluster, clusterStatusValidator);
  if (cluster.stale) return unusable(`of ${id} is stale`, `中 ${id} 的状态已过期`);
  if (cluster.status !== 'operational' && cluster.status !== 'degraded')
    return unusable(`has ${id} as neither operational nor degraded`, `显示 ${id} 不在运行状态`);
  const counts = cluster.summary;
  const sum = counts.allocatedNodes + counts.mixedNodes + counts.idleNodes + counts.downNodes + counts.otherNodes;
  if (sum !== counts.totalNodes) return unusable(`of ${id} does not add up`, `中 ${id} 的节点数之和与总数不符`);
  return { value: counts };
}

/** A reading of `sinfo` as telemetry, for runners that can't reach Slurm. */
export function telemetryOf(readings: [clusterId: string, summary: NodeCounts][], now: number): object {
  const at = new Date(now).toISOString();
  const clusters = readings.map(([clusterId, summary]) => {
    const status = summary.downNodes > 0 ? 'degraded' : 'operational';
    return { clusterId, status, stale: false, observedAt: at, receivedAt: at, summary };
  });
  return { kind: TELEMETRY_KIND, generatedAt: at, data: { available: true, clusters } };
}
