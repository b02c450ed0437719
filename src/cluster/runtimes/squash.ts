import path from 'node:path';
import { InputError } from '../../core/failures.ts';
import { DOCKER_HUB, parseImage } from '../../project/image.ts';
import type { Squash } from '../../project/runners/cluster.schema.ts';

/** `docker.io` itself is a website. */
const HUB_REGISTRY = 'registry-1.docker.io';

export const hostPath = (written: string, home: string): string =>
  written.startsWith('~/') ? path.join(home, written.slice(2)) : written;

/** Named as existing launchers name it, so that they and we share one file and one lock. */
export function squashFile(image: string, squash: Squash, home: string): string {
  const style = squash['key-style'] ?? 'underscore';
  const name = style === 'plus-strip-nvcr' ? image.replace(/^nvcr\.io[/#]/, '') : image;
  return path.join(hostPath(squash.dir, home), `${name.replace(/[/:@#]/g, style === 'underscore' ? '_' : '+')}.sqsh`);
}

/** The spelling that pyxis and both enroot 3 and 4 read: `#` after a registry, and a digest in the tag's place. */
export function enrootName(reference: string): string {
  const { value: image, error: problem } = parseImage(reference);
  if (!image) throw new InputError(`\`${reference}\` is not an image: ${problem.en}`);
  const { registry, explicitRegistry, repository, tag, digest } = image;
  if (!explicitRegistry && digest === undefined) return reference.replace('#', '/');
  return `${registry === DOCKER_HUB ? HUB_REGISTRY : registry}#${repository}:${digest ?? tag ?? 'latest'}`;
}

export const enrootUri = (reference: string): string => `docker://${enrootName(reference)}`;

/** Whether each node needs a copy of its own, which only a job on that node can provide. */
export const isPerNode = (squash: Squash): boolean =>
  squash.import !== 'unchecked' && (squash.import === 'all-nodes' || squash.visibility === 'node-local');
