import path from 'node:path';
import { CONTAINER_WORKSPACE, shellLine } from '../launch/launch.ts';
import { fullName, stagedAs } from './names.ts';
import { HAS_AMD, HAS_NVIDIA, variableNames } from './on-node.ts';
import { PLATFORMS, type ContainerRuntime } from './runtime.ts';

const CONTAINER_HOME = '/home/job';

const address = (image: string): string => `docker://${fullName(image)}`;

/** A line of `sif list` is such as `4 |1 |NONE |36864-2744320 |FS (Squashfs/*System/amd64)`. */
const IS_WHOLE = `end=$(apptainer sif list "$1" | sed -n 's/.*|[0-9]*-\\([0-9]*\\) *|.*/\\1/p' | sort -n | tail -n 1)
  [ -n "$end" ] && [ "$end" -le "$(wc -c <"$1")" ]`;

/** The container's processes stay in the Slurm job, which limits their GPUs and ends them. */
export const apptainer: ContainerRuntime = {
  impliesContainers: true,
  program: 'apptainer',
  version: '--version',
  start({ image, mounts, variables }, { slurm }, { folder }) {
    // The image is read-only, and engines keep caches in the home folder.
    const home = path.join(folder, 'home');
    const options = [
      '--cleanenv',
      '--no-eval',
      '--no-mount=cwd',
      `--home=${home}:${CONTAINER_HOME}`,
      `--pwd=${CONTAINER_WORKSPACE}`,
      ...mounts.map((mount) => `--bind=${mount}`),
      ...(slurm?.['container-args'] ?? []),
    ];
    const script = `#!/bin/sh
set -e
mkdir -p ${shellLine([home])}
for sweepgate_name in ${variableNames([...variables, 'CUDA_VISIBLE_DEVICES', 'ROCR_VISIBLE_DEVICES'])}; do
  eval "[ -z \\"\\\${$sweepgate_name+set}\\" ] || export APPTAINERENV_$sweepgate_name=\\"\\$$sweepgate_name\\""
done
set -- ${shellLine([...options, image])} "$@"
if ${HAS_NVIDIA}; then set -- --nv "$@"; elif ${HAS_AMD}; then set -- --rocm "$@"; fi
exec apptainer exec "$@"
`;
    return { srunOptions: slurm?.['srun-args'] ?? [], script };
  },
  pulledName: address,
  importAddress: address,
  ...stagedAs('.sif'),
  importLine: (file, from, arch) => `apptainer pull ${arch ? `--arch ${PLATFORMS[arch]} ` : ''}${file} ${from}`,
  inspect: {
    needs: 'apptainer',
    isWhole: IS_WHOLE,
    platform: `apptainer sif list "$1" | sed -n 's|.*/\\*System/\\([a-z0-9]*\\)).*|\\1|p'`,
  },
};
