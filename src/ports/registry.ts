import type { Text } from '../core/diagnostic.ts';
import type { ImageReference } from '../project/image.ts';

/** Only a registry's own 404 is `missing`. Unreachable, rate-limited, unauthorised or garbled is `unknown`. */
export type Answer<T> = { state: 'found'; value: T } | { state: 'missing' } | { state: 'unknown'; reason: Text };

/** OCI registries. Where a reference has a tag and a digest, the digest is looked up, as it is what gets pulled. */
export interface Registry {
  /** Of the index, for an image with several builds. Docker Hub does not count this as a pull. */
  digest(image: ImageReference): Promise<Answer<string>>;
  /** The CPU architectures of its Linux builds, by OCI's names: `amd64`, `arm64`. */
  architectures(image: ImageReference): Promise<Answer<string[]>>;
  /** Every tag of the image's repository. */
  tags(image: ImageReference): Promise<Answer<string[]>>;
}
