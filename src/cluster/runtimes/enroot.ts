import { DOCKER_HUB } from '../../project/image.ts';
import { CONTAINER_WORKSPACE } from '../launch/launch.ts';
import { imageOf, stagedAs } from './names.ts';
import type { ContainerRuntime } from './runtime.ts';

/** `docker.io` itself is a website. */
const HUB_REGISTRY = 'registry-1.docker.io';

/** The spelling that pyxis and both enroot 3 and 4 read: `#` after a registry, and a digest in the tag's place. */
function enrootName(reference: string): string {
  const { registry, explicitRegistry, repository, tag, digest } = imageOf(reference);
  if (!explicitRegistry && digest === undefined) return reference.replace('#', '/');
  return `${registry === DOCKER_HUB ? HUB_REGISTRY : registry}#${repository}:${digest ?? tag ?? 'latest'}`;
}

/** The file does not record its architecture, so that is read from the ELF header of a program that images have. */
const PLATFORM = `programs=$(mktemp -d) || return
  unsquashfs -n -no-xattrs -d "$programs/root" "$1" $(printf ' bin/%s' sh bash dash busybox env true) \\
    $(printf ' usr/bin/%s' sh bash dash busybox env true) >/dev/null 2>&1
  find "$programs" -type f -exec od -An -tx1 -w20 -N20 {} \\; |
    sed -n '/^ 7f 45 4c 46/{ s/.* 3e 00$/amd64/; s/.* b7 00$/arm64/; s/^ .*/unknown/; p; q; }'
  chmod -R u+w "$programs" && rm -rf "$programs"`;

/** enroot, started by Slurm's pyxis plugin. */
export const enroot: ContainerRuntime = {
  impliesContainers: false,
  plugin: { name: 'pyxis 0.15 or later', option: '--container-env=PATH' },
  program: 'enroot',
  version: 'version',
  start({ image, mounts, variables }, { slurm }) {
    const own = slurm?.['srun-args'] ?? [];
    // pyxis takes only the last of two such lists, so the cluster's are added to ours.
    const lists = Object.entries({ '--container-mounts=': mounts, '--container-env=': variables });
    const joined = lists.map(([option, ours]) => {
      const theirs = own.filter((word) => word.startsWith(option)).map((word) => word.slice(option.length));
      return option + [...ours, ...theirs].join(',');
    });
    const srunOptions = [
      `--container-image=${image}`,
      ...joined,
      `--container-workdir=${CONTAINER_WORKSPACE}`,
      '--no-container-mount-home',
      '--no-container-entrypoint',
      '--container-remap-root',
      ...own.filter((word) => !lists.some(([option]) => word.startsWith(option))),
    ];
    return { srunOptions };
  },
  pulledName: enrootName,
  importAddress: (image) => `docker://${enrootName(image)}`,
  ...stagedAs('.sqsh'),
  importLine: (file, address, arch) => `enroot import -o ${file} ${arch ? `--arch ${arch} ` : ''}${address}`,
  // Listing reads the tables at the file's end, so it refuses a truncated file, which -s accepts.
  inspect: { needs: 'unsquashfs', isWhole: 'unsquashfs -l "$1"', platform: PLATFORM },
};
