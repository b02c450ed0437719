import path from 'node:path';
import { InputError } from '../../core/failures.ts';
import { parseImage, type ImageReference } from '../../project/image.ts';
import { hostPath } from '../launch/launch.ts';
import type { ContainerRuntime } from './runtime.ts';

export function imageOf(reference: string): ImageReference {
  const { value: image, error: problem } = parseImage(reference);
  if (!image) throw new InputError(`\`${reference}\` is not an image: ${problem.en}`);
  return image;
}

/** With its registry, which Podman needs, and a tag or a digest, since Apptainer refuses both together. */
export function fullName(reference: string): string {
  const { registry, repository, tag = 'latest', digest } = imageOf(reference);
  return `${registry}/${repository}${digest ? `@${digest}` : `:${tag}`}`;
}

/** Named as existing launchers name it, so that they and we share one file and one lock. */
export const stagedAs = (extension: string): Pick<ContainerRuntime, 'extension' | 'stagedFile'> => ({
  extension,
  stagedFile(image, squash, home) {
    const style = squash['key-style'] ?? 'underscore';
    const name = style === 'plus-strip-nvcr' ? image.replace(/^nvcr\.io[/#]/, '') : image;
    return path.join(
      hostPath(squash.dir, home),
      name.replace(/[/:@#]/g, style === 'underscore' ? '_' : '+') + extension,
    );
  },
});
