import { cached } from '../../core/collections.ts';
import { digestOfBytes } from '../../core/digest.ts';
import { valueAt, type Value } from '../../core/values.ts';
import type { Answer, Registry } from '../../ports/registry.ts';
import type { ImageReference } from '../../project/image.ts';
import type { HttpReply } from '../http.ts';
import { nextPage } from './headers.ts';
import { invalidReply, jsonOf, nextAddress, RegistryError } from './http.ts';
import { RegistrySession } from './session.ts';

const DEADLINE_MS = 20_000;
const MAX_PAGES = 500;
const DIGEST = /^sha\d{3}:[a-f\d]{64,128}$/;

// Without all four types, a registry may answer 404 for a tag that it has, or convert the manifest and so change its digest.
const accept = [
  'oci.image.index.v1+json',
  'oci.image.manifest.v1+json',
  'docker.distribution.manifest.list.v2+json',
  'docker.distribution.manifest.v2+json',
]
  .map((type) => `application/vnd.${type}`)
  .join(', ');

const manifestOf = ({ tag, digest }: ImageReference): string => `manifests/${digest ?? tag ?? 'latest'}`;

async function digestOf(session: RegistrySession, image: ImageReference): Promise<string | undefined> {
  const head = await session.request(image.repository, manifestOf(image), { method: 'HEAD', accept });
  if (!head) return undefined;
  const stated = head.headers.get('docker-content-digest') ?? '';
  if (DIGEST.test(stated)) return image.digest ?? stated;
  const reply = await session.request(image.repository, manifestOf(image), { accept });
  if (!reply) return undefined;
  // A proxy's sign-in page also comes with a 200.
  if (jsonOf(reply).schemaVersion !== 2) throw invalidReply(reply);
  return image.digest ?? `sha256:${digestOfBytes(reply.body)}`;
}

function linuxArchitectures(platforms: (Value | undefined)[], reply: HttpReply): string[] {
  const names = platforms.flatMap((platform) => {
    const architecture = valueAt(platform, 'architecture');
    if (typeof architecture !== 'string') {
      const { host } = reply.url;
      throw new RegistryError({ en: `${host} names no architecture for a build`, zh: `${host} 未给出某个构建的架构` });
    }
    return valueAt(platform, 'os') === 'linux' ? [architecture] : [];
  });
  return [...new Set(names)];
}

async function architecturesOf(session: RegistrySession, image: ImageReference): Promise<string[] | undefined> {
  const reply = await session.request(image.repository, manifestOf(image), { accept });
  if (!reply) return undefined;
  const { manifests, config } = jsonOf(reply);
  const builds = Array.isArray(manifests) && manifests.map((build) => valueAt(build, 'platform'));
  if (builds) return linuxArchitectures(builds, reply);
  const digest = valueAt(config, 'digest');
  const blob =
    typeof digest === 'string' && DIGEST.test(digest) && (await session.request(image.repository, `blobs/${digest}`));
  if (!blob) throw invalidReply(reply);
  return linuxArchitectures([jsonOf(blob)], reply);
}

async function tagsOf(session: RegistrySession, image: ImageReference): Promise<string[] | undefined> {
  const { registry, repository } = image;
  const all = new Set<string>();
  let resource: string | URL = 'tags/list?n=1000';
  for (let page = 0; page < MAX_PAGES; page++) {
    const reply: HttpReply | undefined = await session.request(repository, resource);
    if (!reply && page === 0) return undefined;
    if (!reply) break;
    const { tags } = jsonOf(reply);
    if (tags !== null && !Array.isArray(tags)) throw invalidReply(reply);
    const known = all.size;
    for (const tag of tags ?? []) if (typeof tag === 'string') all.add(tag);
    const next = nextPage(reply.headers.get('link') ?? '');
    if (next === undefined) return [...all];
    if (all.size === known && tags?.length) break;
    resource = nextAddress(reply.url, next);
  }
  // With a partial list, an old release could be taken for the newest.
  throw new RegistryError({
    en: `${registry} did not give the whole tag list`,
    zh: `${registry} 未返回完整的 tag 列表`,
  });
}

export interface RegistryOptions {
  /** The setting `token-services`. It is read only when a registry names a token service on another host. */
  tokenServices?: () => Record<string, string>;
  deadlineMs?: number;
}

/** The result caches its answers, so each request is made once. `env` locates Docker's config file. */
export function openRegistry(env: NodeJS.ProcessEnv, options: RegistryOptions = {}): Registry {
  const { tokenServices = () => ({}), deadlineMs = DEADLINE_MS } = options;
  const sessions = new Map<string, RegistrySession>();

  function askOnce<T>(
    cacheKey: (image: ImageReference) => string,
    find: (session: RegistrySession, image: ImageReference) => Promise<T | undefined>,
  ): (image: ImageReference) => Promise<Answer<T>> {
    const answers = new Map<string, Promise<Answer<T>>>();
    const lookUp = async (image: ImageReference): Promise<Answer<T>> => {
      try {
        const session = cached(
          sessions,
          image.registry,
          () => new RegistrySession(image.registry, env, deadlineMs, tokenServices),
        );
        return { value: await find(session, image) };
      } catch (error) {
        if (error instanceof RegistryError) return { error: error.reason };
        throw error;
      }
    };
    return (image) => cached(answers, `${image.registry}/${image.repository}/${cacheKey(image)}`, () => lookUp(image));
  }

  return {
    digest: askOnce(manifestOf, digestOf),
    architectures: askOnce(manifestOf, architecturesOf),
    tags: askOnce(() => '', tagsOf),
  };
}
