import { InputError, ServiceError, UsageError } from '../core/failures.ts';
import type { Registry } from '../ports/registry.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import { normalImage, parseImage } from '../project/image.ts';
import { imageStatus } from './outdated.ts';
import { retagged } from './release.ts';

export interface ImageChoice {
  image?: string;
  /** The newest release of the config's flavour. */
  latest?: boolean;
  /** Add the digest that the tag has now. */
  pin?: boolean;
}

export function checkChoice({ image, latest, pin }: ImageChoice): void {
  if (image === undefined && !latest && !pin) throw new UsageError('say which image: --image REF, --latest or --pin');
  const problem = image === undefined ? undefined : parseImage(image).error;
  if (problem) throw new UsageError(`\`${image}\` is not an image reference: ${problem.en}`);
}

async function newest(registry: Registry, named: NamedConfig): Promise<string | undefined> {
  const { status, latest, reason } = await imageStatus(registry, named);
  const { image } = named.config;
  if (status === 'outdated' || status === 'current') return latest;
  if (status === 'unchecked') throw new ServiceError(`could not look for a release after ${image}: ${reason}`);
  const why =
    status === 'missing'
      ? 'its registry has neither it nor a newer release'
      : (reason ?? 'it is not a release that can be ordered');
  throw new InputError(`${named.key} uses ${image}, and ${why}; give --image`);
}

async function pinned(registry: Registry, key: string, reference: string): Promise<string> {
  const { value: image, error } = parseImage(reference);
  if (!image) throw new InputError(`the image of ${key} is malformed: ${error.en}; give --image`);
  const answer = await registry.digest(image);
  if (answer.error) throw new ServiceError(`could not get the digest of ${reference}: ${answer.error.en}`);
  if (!answer.value) throw new InputError(`${reference} is not in its registry, so it can't be pinned`);
  return retagged(reference, image.tag, answer.value);
}

/** The config's new image. Undefined if it already has that image. `--image` alone needs no registry. */
export async function chosenImage(
  registry: Registry,
  named: NamedConfig,
  choice: ImageChoice,
): Promise<string | undefined> {
  const old = named.config.image;
  const newer = choice.latest ? await newest(registry, named) : undefined;
  const wanted = choice.image ?? newer ?? old;
  // A config that is pinned to a digest stays pinned after an update.
  const pin = choice.pin || (newer !== undefined && old.includes('@'));
  const image = pin ? await pinned(registry, named.key, wanted) : wanted;
  return normalImage(image) === normalImage(old) ? undefined : image;
}
