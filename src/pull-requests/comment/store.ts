import { digestOf } from '../../core/digest.ts';
import { ServiceError } from '../../core/failures.ts';
import { ACTIONS_BOT, GitHubRefusal, UnconfirmedRequest, type Comment, type GitHub } from '../../ports/github.ts';
import type { RunAttempt } from '../context.ts';
import { hasMarker, sectionsOf } from './body.ts';
import { fittedBody } from './fit.ts';
import type { Content, Section, SectionName, Sections } from './sections.schema.ts';

const MOST_WRITES = 8;
const WRITES_REMEMBERED = 16;

/** Makes a section from the previous one, or returns undefined to keep that. It is called again after a lost write. */
export type Revise = (previous: Section | undefined) => Content | undefined;

export interface SectionWrite {
  pullRequest: number;
  section: SectionName;
  /** A section that a later run wrote is left alone. Without a writer, the write is made whoever wrote last. */
  writer?: RunAttempt;
  /** With an empty `en`, only the data is kept and nothing is shown. */
  content: Content | Revise;
}

const isLater = (a: RunAttempt, b: RunAttempt): boolean => (a.runId - b.runId || a.attempt - b.attempt) > 0;

/** Our comments have the marker, and were written by a workflow or with this token. Oldest first. */
async function ours(github: GitHub, comments: Comment[]): Promise<Comment[]> {
  const marked = comments.filter(({ body }) => hasMarker(body));
  const viewer = marked.some(({ author }) => author !== ACTIONS_BOT) ? await github.people.viewer() : ACTIONS_BOT;
  return marked.filter(({ author }) => author === ACTIONS_BOT || author === viewer).sort((a, b) => a.id - b.id);
}

function merged(comments: Comment[]): Sections {
  const sections = new Map<string, Section>();
  for (const [name, section] of comments.flatMap(({ body }) => Object.entries(sectionsOf(body)))) {
    const known = sections.get(name);
    if (!known || isLater(section, known)) sections.set(name, section);
  }
  return Object.fromEntries(sections);
}

type KnownSections = Partial<Record<SectionName, Section>>;

/** The sections of our comment among a pull request's comments. */
export async function sectionsAmong(github: GitHub, comments: Comment[]): Promise<KnownSections> {
  return merged(await ours(github, comments));
}

export async function readSections(github: GitHub, pullRequest: number): Promise<KnownSections> {
  return sectionsAmong(github, await github.comments.list(pullRequest));
}

function revised({ writer, content }: SectionWrite, previous: Section | undefined): Section | undefined {
  if (previous && writer && isLater(previous, writer)) return undefined;
  const made = typeof content === 'function' ? content(previous) : content;
  if (!made) return undefined;
  const { runId, attempt } = writer ?? previous ?? { runId: 0, attempt: 0 };
  const shown = { en: made.en, zh: made.zh, tables: made.tables, data: made.data };
  const stamp = digestOf([runId, attempt, shown]).slice(0, 16);
  const earlier = previous?.writes ?? [];
  const writes = [digestOf([stamp, earlier]).slice(0, 10), ...earlier].slice(0, WRITES_REMEMBERED);
  return { ...shown, runId, attempt, stamp, writes };
}

/** If several runs created a comment at the same time, the oldest comment is kept and the others are deleted. */
async function save(github: GitHub, pullRequest: number, found: Comment[], body: string): Promise<void> {
  const [oldest, ...others] = found;
  try {
    if (oldest) await github.comments.update(oldest.id, body);
    else await github.comments.create(pullRequest, body);
    for (const { id } of others) await github.comments.remove(id);
  } catch (error) {
    // The next read shows whether the comment was created, or whether someone has deleted it.
    const isGone = oldest && error instanceof GitHubRefusal && error.status === 404;
    if (!isGone && !(error instanceof UnconfirmedRequest)) throw error;
    await github.clock.sleep(1000);
  }
}

/**
 * Writes one section of a pull request's one comment, and keeps the others. False when it was left as it is, since a
 * later run wrote it or `content` gave nothing. GitHub has no conditional edit, so each write is read back.
 */
export async function writeSection(github: GitHub, write: SectionWrite): Promise<boolean> {
  let sent: Section | undefined;
  for (let writes = 0; ; writes++) {
    const started = github.clock.now();
    const found = await ours(github, await github.comments.list(write.pullRequest));
    const sections = merged(found);
    const previous = sections[write.section];
    // If another writer read our write and then replaced it, it was not lost. Repeating it would start an endless loop.
    const arrived = previous?.writes?.includes(sent?.writes?.[0] ?? '');
    const section: Section | undefined = arrived ? previous : revised(write, previous);
    const isThere = !section || section.stamp === previous?.stamp;
    if (isThere && found.length <= 1) return section !== undefined;
    if (writes === MOST_WRITES) {
      throw new ServiceError(
        `the comment on #${write.pullRequest} did not keep its ${write.section} section in ${writes} tries`,
      );
    }
    const body = fittedBody(isThere ? sections : { ...sections, [write.section]: section });
    await save(github, write.pullRequest, found, body);
    if (!isThere) sent = section;
    // A writer that read before our write needs about as long as we did to finish, so wait before reading back.
    // The stamp adds jitter, so that two writers don't retry in step.
    const jitter = parseInt(section?.stamp.slice(0, 2) ?? '0', 16) * writes;
    await github.clock.sleep(Math.min(2 * (github.clock.now() - started), 5000) + 100 + jitter);
  }
}
