import Type, { type Static, type TArray, type TOptional, type TRecord, type TString } from 'typebox';
import { Count, fields, Name, Quantities, Size } from '../../core/schema/define.ts';

export const hardwareFields = {
  'gpus-per-node': Type.Optional(Size),
  'available-cpu-dram-mib': Type.Optional(Size),
};

const named = (description: string): TOptional<TString> => Type.Optional(Type.With(Name, { description }));
const names = (description: string): TOptional<TArray<TString>> => Type.Optional(Type.Array(Name, { description }));
const nameMap = (description: string): TOptional<TRecord<'^.*$', TString>> =>
  Type.Optional(Type.Record(Type.String(), Name, { description }));

const HostPath = Type.String({
  pattern: '^~?/[^,:\\x00-\\x1f]*$',
  description: 'A path from `/` or `~/`, without `,` or `:`',
});
const Visibility = Type.Optional(
  Type.Enum(['shared', 'node-local'], { description: 'Whether all nodes see the same files there, as by default' }),
);
const options = (description: string): TOptional<TArray<TString>> =>
  Type.Optional(
    Type.Array(Type.String({ pattern: '^--\\w[^\\x00]*$', description: 'A long option, as --name or --name=value' }), {
      description,
    }),
  );
const Variables = Type.Record(Type.String(), Type.String({ pattern: '^[^\\x00]*$' }));

// Sites add keys of their own under `slurm` and `models`, so these objects are open.

const Volume = Type.Object({
  path: HostPath,
  visibility: Visibility,
  mount: Type.Optional(Type.With(HostPath, { description: 'Its path in containers; by default the same' })),
  'read-only': Type.Optional(Type.Boolean()),
});

const Squash = Type.Object({
  dir: HostPath,
  import: Type.Enum(['submit-host', 'compute', 'all-nodes', 'pre-staged', 'unchecked'], {
    description: 'Where images are imported, if at all',
  }),
  visibility: Visibility,
  'lock-timeout-s': Type.Optional(
    Type.With(Size, { description: 'How long to wait while another job imports the image; by default 1800' }),
  ),
  'key-style': Type.Optional(Type.Enum(['underscore', 'plus', 'plus-strip-nvcr'])),
});
export type Squash = Static<typeof Squash>;

const Fabric = Type.Object(
  {
    'rdma-devices': names('Such as mlx5_0'),
    'rdma-device-ports': names('Such as mlx5_0:1'),
    'socket-ifname': names('Network interfaces'),
    'rdma-gid-index': Type.Optional(Count),
    'rdma-tc': Type.Optional(Count),
  },
  { description: 'What `@fabric.<field>` stands for in recipes and in `env`' },
);

const SrtSlurm = Type.Object({
  fabric: Type.Optional(Fabric),
  'power-exporter-port': Type.Optional(Type.With(Size, { description: 'For rows with `power`' })),
  'cpu-power-exporter': Type.Optional(Type.Object({}, { description: 'For rows with `cpu-power`' })),
  'network-interface': Type.Optional(Type.String()),
  'container-aliases': names("Names by which recipes mean the row's image"),
  'nginx-aliases': names('Names by which recipes mean nginx'),
  containers: nameMap('The image for any other alias, and for `nginx`'),
  'model-paths': nameMap("The folder for each alias in a recipe's `model.path`"),
  'volume-mounts': nameMap('The path in containers, by volume'),
  mounts: nameMap('The path in containers, by path on the host'),
  env: Type.Optional(Variables),
  extra: Type.Optional(Type.Object({}, { description: 'More fields for srtslurm.yaml' })),
});

const SlurmFacts = Type.Object({
  partition: named("By default, Slurm's"),
  partitions: names("If set, a job goes to the one of these in its runner's `partition:` label"),
  account: named("By default, the user's"),
  exclusive: Type.Optional(Type.Boolean({ description: 'Jobs share no node' })),
  exclude: names('Nodes that take no jobs'),
  gres: named('What a job asks of each node, such as `gpu:h100:{gpus}`'),
  'cpus-per-task': Type.Optional(Size),
  'cpus-per-gpu': Type.Optional(Size),
  'srun-args': options('For the step that starts a container'),
  'container-args': options('For `apptainer exec`, `docker run` or `podman run`'),
  'salloc-args': options('For the allocation'),
  volumes: Type.Optional(Type.Record(Type.String(), Volume)),
  squash: Type.Optional(Squash),
  'srt-slurm': Type.Optional(SrtSlurm),
});
export type SlurmFacts = Static<typeof SlurmFacts>;

const Models = Type.Object({
  entries: Type.Optional(
    Type.Record(Type.String(), Type.Object({ root: named('A volume'), dir: named('The folder in that volume') })),
  ),
});

/** `clusters.<id>` in runners.yaml. */
export const Cluster = fields({
  ...hardwareFields,
  arch: Type.Optional(Type.Enum(['x86_64', 'aarch64'])),
  provides: Type.Optional(
    Type.With(Quantities, { description: "Quantities that configs' `requires` are compared with" }),
  ),
  scheduler: Type.Optional(Name),
  env: Type.Optional(Type.With(Variables, { description: 'Variables for every job on the cluster' })),
  models: Type.Optional(Models),
  slurm: Type.Optional(SlurmFacts),
});
export type Cluster = Static<typeof Cluster>;
