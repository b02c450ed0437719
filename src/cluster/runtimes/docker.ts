import { CONTAINER_WORKSPACE, shellLine } from '../launch/launch.ts';
import { fullName, stagedAs } from './names.ts';
import { HAS_AMD, HAS_NVIDIA, variableNames } from './on-node.ts';
import { PLATFORMS, type Architecture, type ContainerRuntime } from './runtime.ts';

/**
 * The container's first process. The container is no child of the Slurm job, and a cancel kills the client before any
 * trap can run. But the engine then closes the container's input, and at that the command is killed. Afterwards, root's
 * files go to the workspace's owner, who could not remove them otherwise.
 */
const SUPERVISOR = `exec 3<&0
sh -c '({ read -r _ <&3; kill -9 $$; } >/dev/null 2>&1 &); exec "$@" </dev/null 3<&-' sh "$@"
code=$?
find ${CONTAINER_WORKSPACE} -xdev -user 0 -exec chown -h "$(stat -c %u:%g ${CONTAINER_WORKSPACE})" {} + 2>/dev/null
exit $code`;

/** Unlike `--volume`, this does not create a source that is missing. */
function mountOption(mount: string): string {
  const [source, target, mode] = mount.split(':');
  return `--mount=type=bind,source=${source},target=${target}${mode ? ',readonly' : ''}`;
}

const platformOption = (arch: Architecture | undefined): string[] =>
  arch ? [`--platform=linux/${PLATFORMS[arch]}`] : [];

/** Gives a staged file's image a local name that changes with the file, and loads it once on each node. */
const loading = (program: string, file: string): string => `sweepgate_image=$(stat -Lc '%n %s %Y' ${file})
sweepgate_image=localhost/sweepgate/staged:$(echo "$sweepgate_image" | cksum | tr ' ' -)
${program} image inspect "$sweepgate_image" >/dev/null 2>&1 ||
  ${program} tag "$(${program} load --quiet --input ${file} | sed -n '$s/.*: //p')" "$sweepgate_image"`;

const PLATFORM = `config=$(tar -xOf "$1" manifest.json | sed -n 's/.*"Config": *"\\([^"]*\\)".*/\\1/p')
  tar -xOf "$1" "$config" | sed -n 's/.*"architecture": *"\\([a-z0-9]*\\)".*/\\1/p'`;

/** `nvidiaOptions` is shell text that turns the GPUs in `$sweepgate_gpus`, or all if that is empty, into options. */
const dockerLike = (program: string, nvidiaOptions: string): ContainerRuntime => ({
  impliesContainers: true,
  program,
  version: '--version',
  start({ image, mounts, variables }, { slurm, arch }, { tag }) {
    const options = [
      '--rm',
      '--interactive',
      '--sig-proxy=false',
      '--network=host',
      '--ipc=host',
      `--label=sweepgate=${tag}`,
      `--workdir=${CONTAINER_WORKSPACE}`,
      ...platformOption(arch),
      ...mounts.map(mountOption),
      ...(slurm?.['container-args'] ?? []),
      '--entrypoint=sh',
    ];
    // The engine is outside Slurm's limits, so it is told the job's GPUs. In the container they count from 0.
    const passed = variables.filter((name) => !/^(CUDA|ROCR)_VISIBLE_DEVICES$/.test(name));
    const script = `#!/bin/sh
set -e
${image.startsWith('/') ? loading(program, shellLine([image])) : `sweepgate_image=${shellLine([image])}`}
set -- ${shellLine(options)} "$sweepgate_image" ${shellLine(['-c', SUPERVISOR, 'sh'])} "$@"
for sweepgate_name in ${variableNames(passed)}; do set -- "--env=$sweepgate_name" "$@"; done
sweepgate_gpus=\${SLURM_STEP_GPUS:-}
if ${HAS_NVIDIA}; then
  set -- ${nvidiaOptions} "$@"
elif ${HAS_AMD}; then
  set -- --device=/dev/kfd --device=/dev/dri "--group-add=$(stat -c %g /dev/kfd)" --security-opt=seccomp=unconfined \\
    \${sweepgate_gpus:+"--env=ROCR_VISIBLE_DEVICES=$sweepgate_gpus"} "$@"
fi
if [ -d /dev/infiniband ]; then set -- --device=/dev/infiniband "$@"; fi
if [ "$(ulimit -l)" = unlimited ]; then set -- --ulimit=memlock=-1 "$@"; fi
# An input that stays open for as long as the client lives.
sweepgate_pipe=$(mktemp -u) && mkfifo "$sweepgate_pipe" && exec <>"$sweepgate_pipe" && rm "$sweepgate_pipe"
exec ${program} run "$@"
`;
    return { srunOptions: slurm?.['srun-args'] ?? [], script };
  },
  pulledName: fullName,
  importAddress: fullName,
  ...stagedAs('.tar'),
  loadsStagedFiles: true,
  importLine: (file, name, arch) =>
    `${shellLine([program, 'pull', ...platformOption(arch)])} ${name} && ${program} save --output ${file} ${name}`,
  inspect: { needs: 'tar', isWhole: 'tar -tf "$1" manifest.json', platform: PLATFORM },
});

// Docker reads the value of --gpus as CSV, so a list needs quotes of its own.
export const docker = dockerLike(
  'docker',
  `"--gpus=$([ -n "$sweepgate_gpus" ] && echo "\\"device=$sweepgate_gpus\\"" || echo all)"`,
);

export const podman = dockerLike(
  'podman',
  `$(echo "\${sweepgate_gpus:-all}" | tr , '\\n' | sed 's|^|--device=nvidia.com/gpu=|')`,
);
