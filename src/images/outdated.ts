import type { Language } from '../core/diagnostic.ts';
import { FindingsError } from '../core/failures.ts';
import { requireKeys } from '../matrix/keys.ts';
import type { Registry } from '../ports/registry.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import { parseImage } from '../project/image.ts';
import type { Project } from '../project/project.ts';
import { isMutable, newestAfter, parseRelease, retagged } from './release.ts';
import type { ImageStatus } from './text.ts';

/** The keys that patterns name. Every master file must be readable, as any of them may hold a match. */
export function configKeys(project: Project, patterns: readonly string[]): string[] {
  const { masters } = project;
  const faults = project.missingConfigs() ?? masters.faults;
  if (faults.length > 0) throw new FindingsError(faults);
  return requireKeys(masters, patterns);
}

/** The registry is asked only about a tag that can be ordered. */
export async function imageStatus(
  registry: Registry,
  { key, config }: NamedConfig,
  language: Language = 'en',
): Promise<ImageStatus> {
  const about = { config: key, image: config.image };
  const { value: image, error: problem } = parseImage(config.image);
  if (!image) return { ...about, status: 'invalid', reason: problem[language] };
  const release = parseRelease(image.tag ?? '');
  if (!release) return { ...about, status: isMutable(image) ? 'mutable' : 'unordered' };

  const tags = await registry.tags(image);
  if (tags.error) return { ...about, status: 'unchecked', reason: tags.error[language] };
  const newest = tags.value ? newestAfter(release, tags.value) : undefined;
  if (newest) return { ...about, status: 'outdated', latest: retagged(config.image, newest.tag) };
  return { ...about, status: tags.value?.includes(release.tag) ? 'current' : 'missing' };
}

/** The image status of each matching config. An unreadable config is listed as invalid, and is not an error. */
export function outdated(
  project: Project,
  registry: Registry,
  patterns: readonly string[],
  language: Language,
): Promise<ImageStatus[]> {
  const statuses = configKeys(project, patterns).map(async (key): Promise<ImageStatus> => {
    const { value, error: faults } = project.masters.config(key);
    return value
      ? imageStatus(registry, value, language)
      : { config: key, status: 'invalid', reason: faults[0]?.message[language] };
  });
  return Promise.all(statuses);
}
