import Type from 'typebox';
import { defineValidator } from '../../core/schema/define.ts';

export const TELEMETRY_KIND = 'inferencex.status.clusters';

const Count = Type.Integer({ minimum: 0, maximum: 10_000_000 });

const ClusterStatus = Type.Object({
  status: Type.String(),
  stale: Type.Boolean(),
  summary: Type.Object({
    totalNodes: Count,
    allocatedNodes: Count,
    mixedNodes: Count,
    idleNodes: Count,
    downNodes: Count,
    otherNodes: Count,
  }),
});

/** Each cluster is validated separately, so that one broken entry closes only that cluster's gate. */
const Telemetry = Type.Object({
  kind: Type.Literal(TELEMETRY_KIND),
  generatedAt: Type.String({ pattern: '^\\d{4}-\\d\\d-\\d\\dT[\\d:.]+(Z|[+-]\\d\\d:\\d\\d)$' }),
  data: Type.Object({ available: Type.Boolean(), clusters: Type.Array(Type.Object({ clusterId: Type.String() })) }),
});

export const telemetryValidator = defineValidator(Telemetry);
export const clusterStatusValidator = defineValidator(ClusterStatus);
