import type { Bilingual } from '../core/diagnostic.ts';
import type { Result } from '../core/failures.ts';
import type { ImageReference } from '../project/image.ts';

/** The value is undefined only after the registry's own 404. Any other trouble is an error, since it proves nothing. */
export type Answer<T> = Result<T | undefined, Bilingual>;

/** OCI registries. Where a reference has a tag and a digest, the digest is looked up, as it is what gets pulled. */
export interface Registry {
  /** Of the index, for an image with several builds. Docker Hub does not count this as a pull. */
  digest(image: ImageReference): Promise<Answer<string>>;
  /** The CPU architectures of its Linux builds, by OCI's names: `amd64`, `arm64`. */
  architectures(image: ImageReference): Promise<Answer<string[]>>;
  /** Every tag of the image's repository. */
  tags(image: ImageReference): Promise<Answer<string[]>>;
}
