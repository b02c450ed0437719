import Type from 'typebox';
import { flag, mapOf, Name, section, Size } from '../../core/schema/define.ts';

export const Capacity = section(
  {
    'threshold-percent': Type.Number({
      exclusiveMinimum: 0,
      maximum: 100,
      default: 80,
      description: 'A cluster is busy once this share of its nodes is in use, or of its GPUs where jobs share nodes',
    }),
    'wait-minutes': Type.With(Size, {
      minimum: 0,
      maximum: 300,
      default: 300,
      description: "How long a workflow's gate waits for a busy cluster",
    }),
    telemetry: Type.Optional(Type.With(Name, { description: 'The URL or file of the telemetry' })),
    'telemetry-ids': mapOf(Name, "The telemetry's name for a cluster, where it differs from the id"),
    'show-counts': flag('Node counts may appear in logs and comments'),
  },
  'The capacity gate',
);
