import path from 'node:path';
import { InputError } from '../../core/failures.ts';
import { DOCKER_HUB, parseImage } from '../../project/image.ts';
import type { Squash } from '../../project/runners/cluster.schema.ts';
import { CONTAINER_WORKSPACE, hostPath } from '../launch/launch.ts';
import type { ContainerRuntime } from './runtime.ts';

/** `docker.io` itself is a website. */
const HUB_REGISTRY = 'registry-1.docker.io';

/** Named as existing launchers name it, so that they and we share one file and one lock. */
function squashFile(image: string, squash: Squash, home: string): string {
  const style = squash['key-style'] ?? 'underscore';
  const name = style === 'plus-strip-nvcr' ? image.replace(/^nvcr\.io[/#]/, '') : image;
  return path.join(hostPath(squash.dir, home), `${name.replace(/[/:@#]/g, style === 'underscore' ? '_' : '+')}.sqsh`);
}

/** The spelling that pyxis and both enroot 3 and 4 read: `#` after a registry, and a digest in the tag's place. */
function enrootName(reference: string): string {
  const { value: image, error: problem } = parseImage(reference);
  if (!image) throw new InputError(`\`${reference}\` is not an image: ${problem.en}`);
  const { registry, explicitRegistry, repository, tag, digest } = image;
  if (!explicitRegistry && digest === undefined) return reference.replace('#', '/');
  return `${registry === DOCKER_HUB ? HUB_REGISTRY : registry}#${repository}:${digest ?? tag ?? 'latest'}`;
}

/** enroot, started by Slurm's pyxis plugin. */
export const enroot: ContainerRuntime = {
  start: ({ image, mounts }, srunArgs) => [
    `--container-image=${image}`,
    `--container-mounts=${mounts.join(',')}`,
    `--container-workdir=${CONTAINER_WORKSPACE}`,
    '--no-container-mount-home',
    '--no-container-entrypoint',
    '--container-remap-root',
    ...srunArgs,
  ],
  pulledName: enrootName,
  stagedFile: squashFile,
  importCommand: ['enroot', 'import', '-o'],
  // Listing reads the tables at the file's end, so it refuses a truncated file, which -s accepts.
  verifyCommand: ['unsquashfs', '-l'],
};
