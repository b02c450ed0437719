import { digestOf } from '../../core/digest.ts';
import { ServiceError } from '../../core/failures.ts';
import { ACTIONS_BOT, GitHubRefusal, UnconfirmedRequest, type Comment, type GitHub } from '../../ports/github.ts';
import type { RunAttempt } from '../context.ts';
import { hasMarker, sectionsOf } from './body.ts';
import { fittedBody } from './fit.ts';
import type { Content, Section, SectionName, Sections } from './sections.schema.ts';

const MOST_WRITES = 8;
const WRITES_REMEMBERED = 16;
/** A write that builds on an older listing could erase a section that its writer has already read back. */
const FRESH_MS = 500;

/** Makes a section from the previous one, or returns undefined to keep that. It is called again after a lost write. */
export type Revise = (previous: Section | undefined) => Content | undefined;

export interface SectionWrite {
  section: SectionName;
  /** A section that a later run wrote is left alone. Without a writer, the write is made whoever wrote last. */
  writer?: RunAttempt;
  /** With an empty `en`, only the data is kept and nothing is shown. */
  content: Content | Revise;
}

export type KnownSections = Partial<Record<SectionName, Section>>;

interface Listing {
  all: Comment[];
  /** Those that have the marker, and were written by a workflow or with this token. Oldest first. */
  ours: Comment[];
  sections: Sections;
  startedAt: number;
  endedAt: number;
}

/** Hides a section, and keeps its data. */
export const hidden: Revise = (previous) => (previous?.en ? { en: '', zh: '', data: previous.data } : undefined);

const isLater = (a: RunAttempt, b: RunAttempt): boolean => (a.runId - b.runId || a.attempt - b.attempt) > 0;

function merged(comments: Comment[]): Sections {
  const sections = new Map<string, Section>();
  for (const [name, section] of comments.flatMap(({ body }) => Object.entries(sectionsOf(body)))) {
    const known = sections.get(name);
    if (!known || isLater(section, known)) sections.set(name, section);
  }
  return Object.fromEntries(sections);
}

function revised(sections: Sections, { section: name, writer, content }: SectionWrite): Sections {
  const previous = sections[name];
  if (previous && writer && isLater(previous, writer)) return sections;
  const made = typeof content === 'function' ? content(previous) : content;
  if (!made) return sections;
  const { runId, attempt } = writer ?? previous ?? { runId: 0, attempt: 0 };
  const shown = { en: made.en, zh: made.zh, merging: made.merging, tables: made.tables, data: made.data };
  const stamp = digestOf([runId, attempt, shown]).slice(0, 16);
  if (stamp === previous?.stamp) return sections;
  const earlier = previous?.writes ?? [];
  const writes = [digestOf([stamp, earlier]).slice(0, 10), ...earlier].slice(0, WRITES_REMEMBERED);
  const newest = Math.max(0, ...Object.values(sections).map(({ news = 0 }) => news));
  const news = made.isNews ? (made.en === previous?.en ? previous.news : newest + 1) : undefined;
  return { ...sections, [name]: { ...shown, runId, attempt, stamp, writes, news } };
}

/** A pull request's comments, and the sections of ours among them. It lists them once, and gathers writes into one edit. */
export class Thread {
  private listing?: Listing;
  private staged: SectionWrite[] = [];

  constructor(
    readonly github: GitHub,
    readonly pullRequest: number,
  ) {}

  /** Oldest first. */
  async comments(): Promise<Comment[]> {
    return (this.listing ?? (await this.list())).all;
  }

  /** As they will be once the staged writes are saved. */
  async sections(): Promise<KnownSections> {
    return this.staged.reduce(revised, (this.listing ?? (await this.list())).sections);
  }

  /** Makes the next read ask GitHub again. */
  forget(): void {
    this.listing = undefined;
  }

  stage(...writes: SectionWrite[]): void {
    this.staged.push(...writes);
  }

  /**
   * Makes the staged writes, and keeps the other sections. GitHub has no conditional edit, so the edit is read back and
   * repeated if another run overwrote it. A state that will soon be replaced can do without `readBack`.
   */
  async save({ readBack = true } = {}): Promise<void> {
    const { clock } = this.github;
    const writes = this.staged.splice(0);
    if (writes.length === 0) return;
    const known = this.listing;
    if (known && writes.reduce(revised, known.sections) === known.sections) return;
    let listing = known && clock.now() - known.endedAt <= FRESH_MS ? known : await this.list();
    const sent = new Map<string, string | undefined>();
    for (let edits = 0; ; edits++) {
      const { ours, sections, startedAt } = listing;
      // If another writer read our write and then replaced it, it was not lost. Repeating it would start an endless loop.
      const due = writes.filter(({ section }) => !sections[section]?.writes?.includes(sent.get(section) ?? ''));
      const next = due.reduce(revised, sections);
      if (next === sections && ours.length <= 1) return;
      if (edits === MOST_WRITES)
        throw new ServiceError(`the comment on #${this.pullRequest} did not keep its sections in ${edits} tries`);
      this.forget();
      await this.edit(ours, fittedBody(next));
      if (!readBack) return;
      for (const { section } of due)
        if (next[section] !== sections[section]) sent.set(section, next[section]?.writes?.[0]);
      // A writer that read before our write needs about as long as we did to finish, so wait before reading back.
      // The digest adds jitter, so that two writers don't retry in step.
      const jitter = parseInt(digestOf([...sent]).slice(0, 2), 16) * edits;
      await clock.sleep(Math.min(2 * (clock.now() - startedAt), 5000) + 100 + jitter);
      listing = await this.list();
    }
  }

  private async list(): Promise<Listing> {
    const { comments, people, clock } = this.github;
    const startedAt = clock.now();
    const all = await comments.list(this.pullRequest);
    const marked = all.filter(({ body }) => hasMarker(body));
    const viewer = marked.some(({ author }) => author !== ACTIONS_BOT) ? await people.viewer() : ACTIONS_BOT;
    const ours = marked.filter(({ author }) => author === ACTIONS_BOT || author === viewer).sort((a, b) => a.id - b.id);
    return (this.listing = { all, ours, sections: merged(ours), startedAt, endedAt: clock.now() });
  }

  /** If several runs created a comment at the same time, the oldest comment is kept and the others are deleted. */
  private async edit([oldest, ...others]: Comment[], body: string): Promise<void> {
    const { comments, clock } = this.github;
    try {
      if (oldest) await comments.update(oldest.id, body);
      else await comments.create(this.pullRequest, body);
      for (const { id } of others) await comments.remove(id);
    } catch (error) {
      // The next read shows whether the comment was created, or whether someone has deleted it.
      const isGone = oldest && error instanceof GitHubRefusal && error.status === 404;
      if (!isGone && !(error instanceof UnconfirmedRequest)) throw error;
      await clock.sleep(1000);
    }
  }
}

export const readSections = (github: GitHub, pullRequest: number): Promise<KnownSections> =>
  new Thread(github, pullRequest).sections();

export function writeSection(github: GitHub, pullRequest: number, write: SectionWrite): Promise<void> {
  const thread = new Thread(github, pullRequest);
  thread.stage(write);
  return thread.save();
}
