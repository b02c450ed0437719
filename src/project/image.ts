import type { Bilingual } from '../core/diagnostic.ts';
import type { Result } from '../core/failures.ts';
import { leavesIn } from '../core/values.ts';
import type { Recipe } from './recipes/recipe.ts';

export const DOCKER_HUB = 'docker.io';
const HUB_SPELLINGS = [DOCKER_HUB, 'index.docker.io', 'registry-1.docker.io'];

const HOST = /^([a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*|\[[a-f\d:]+\])(:\d{1,5})?$/i;
const PATH_PART = /^[a-z\d]+(([._]|__|-+)[a-z\d]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const DIGEST = /^(sha256:[a-f\d]{64}|sha384:[a-f\d]{96}|sha512:[a-f\d]{128})$/;
const LONGEST_NAME = 255;

export interface ImageReference {
  /** Lower-cased, and `docker.io` for every spelling of Docker Hub. */
  registry: string;
  /** Whether the reference names its registry. */
  explicitRegistry: boolean;
  /** With `library/` for Docker Hub's one-part names. */
  repository: string;
  tag: string | undefined;
  digest: string | undefined;
}

function cut(text: string, at: number): [string, string | undefined] {
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)];
}

/** Reads `[host[:port]/]path[:tag][@digest]`, in which enroot's `#` may replace the first `/`. */
export function parseImage(reference: string): Result<ImageReference, Bilingual> {
  const [named, digest] = cut(reference, reference.indexOf('@'));
  const [first, rest] = cut(named, named.search(/[/#]/));
  // Docker also takes a name with a capital for a host. In a config that is a mistake, so we refuse it as a path.
  const hasHost = rest !== undefined && /[.:]|^localhost$/.test(first);
  const tagged = hasHost ? rest : named.replace(/^([^/#]*)#/, '$1/');
  const [repository, tag] = cut(tagged, tagged.indexOf(':'));

  const problem = (en: string, zh: string): Result<ImageReference, Bilingual> => ({ error: { en, zh } });
  if (reference.includes('://')) return problem('it starts with a URL scheme', '不应带有 URL 协议前缀');
  if (repository.length > LONGEST_NAME || first.length > 2 * LONGEST_NAME)
    return problem('its name is too long', '名称过长');
  if (hasHost && !HOST.test(first)) return problem(`\`${first}\` is not a host name`, `\`${first}\` 不是有效的主机名`);
  if (!repository.split('/').every((part) => PATH_PART.test(part))) {
    return problem(
      'its path may contain only lower-case letters and digits, joined by `.`, `_`, `-` or `/`',
      '路径只能由小写字母和数字组成，以 `.`、`_`、`-` 或 `/` 连接',
    );
  }
  if (tag !== undefined && !TAG.test(tag)) {
    return problem(
      'a tag is 1 to 128 letters, digits, `_`, `.` and `-`',
      'tag 应为 1 至 128 个字母、数字、`_`、`.` 或 `-`',
    );
  }
  if (digest !== undefined && !DIGEST.test(digest)) {
    return problem(
      'a digest is `sha256:` and all 64 lower-case hex digits',
      'digest 应为 `sha256:` 加完整的 64 位小写十六进制数字',
    );
  }
  const registry = hasHost && !HUB_SPELLINGS.includes(first.toLowerCase()) ? first.toLowerCase() : DOCKER_HUB;
  const library = registry === DOCKER_HUB && !repository.includes('/') ? 'library/' : '';
  return { value: { registry, explicitRegistry: hasHost, repository: library + repository, tag, digest } };
}

/** One spelling for all that name the same image. A tag with a digest is not the bare tag. */
export function normalImage(reference: string): string {
  const { value: image } = parseImage(reference);
  if (!image) return reference.replace('#', '/');
  const tag = image.tag ?? (image.digest ? undefined : 'latest');
  return `${image.registry}/${image.repository}${tag ? `:${tag}` : ''}${image.digest ? `@${image.digest}` : ''}`;
}

/** A recipe may name its container by a word that the cluster's srt-slurm set-up maps to an image. */
export const isImageAlias = (value: string): boolean => !/[/:#]/.test(value);

/** Where a recipe names the image of its workers. */
export const RECIPE_IMAGE_FIELDS = [
  ['model', 'container'],
  ['identity', 'container', 'image'],
];

/** Neither an alias nor a file, so it is pulled from a registry. */
export const isImageReference = (value: string): boolean => !isImageAlias(value) && !/^[/~.$]|\.sqsh$/.test(value);

export const isImageVariable = (name: string): boolean => name.endsWith('_IMAGE');

/** An engine's flags and variables are most of a recipe, and name no container. */
const isForEngine = (key: string): boolean => /(^args|^env|_config|environment)$/.test(key);

/** The containers that a recipe names: of its workers, its frontend, its client and its services. */
export const containersIn = ({ content }: Recipe): { keys: string[]; name: string }[] =>
  leavesIn(content, (key) => /^(\w+_)?container(_image)?$/.test(key), isForEngine).map(({ keys, value }) => ({
    keys,
    name: String(value),
  }));

export const MOVING_WORD = /(^|[^a-z])(nightly|latest|dev|main|master|edge|stable|snapshot)([^a-z]|$)/i;
/** A date, a commit, a build's number or a version makes a tag such as `nightly-20260805` name one build. */
const NAMES_A_BUILD = /\d{4}|(^|[-_.])g?[\da-f]{7,}([-_.]|$)|^v?\d+\.\d+/i;

/** Whether the same reference will soon name another image. */
export const hasMovingTag = ({ tag = 'latest', digest }: ImageReference): boolean =>
  digest === undefined && MOVING_WORD.test(tag) && !NAMES_A_BUILD.test(tag.replace(/(ubuntu|cu|rocm)\d+/gi, ''));
