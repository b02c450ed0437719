import { groupBy } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { InputError } from '../../core/failures.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { damageNote, openRun, partsDigest, readParts, runText, type HistoryRun, type RunFile } from './run-file.ts';
import type { HistoryStore } from './store.ts';

/** As `2026/20260807T120000000Z-30781313910-5f3a9c01.jsonl`: when it was added, the sweep's id, and `partsDigest`. */
const RUN_FILE = /(?:^|\/)(\d{8}T\d{9}Z)-(\w+)-(\w+)\.jsonl$/;

interface ListedRun {
  file: string;
  time: string;
  id: string;
  parts: string;
}

/** Newest first. Of the files of one sweep, whose failed jobs were run again, only the last counts. */
export function runFilesIn(listed: string[], until?: string): ListedRun[] {
  const all = listed.flatMap((file) => {
    const [, time, id, parts = ''] = RUN_FILE.exec(file) ?? [];
    return time && id && time <= (until ?? time) ? { file, time, id, parts } : [];
  });
  all.sort((a, b) => (a.time + a.id < b.time + b.id ? 1 : -1));
  return [...groupBy(all, ({ id }) => id).values()].map(([newest]) => newest);
}

export const strayNotes = (listed: string[]): Bilingual[] =>
  listed
    .filter((file) => file.endsWith('.jsonl') && !RUN_FILE.test(file))
    .map((file) => damageNote(`\`${file}\` is not named TIME-ID-PARTS.jsonl`));

export function* openRuns(
  store: HistoryStore,
  files: Iterable<string>,
  onDamage: (note: Bilingual) => void,
): Generator<RunFile> {
  for (const [file, content] of store.read(files)) {
    if (content instanceof InputError) onDamage(damageNote(content.message));
    const run = content instanceof InputError ? undefined : openRun(file, content, onDamage);
    if (run) yield run;
  }
}

/** Returns the new file, or undefined if the history has these very results. */
export async function addRun(store: HistoryStore, run: HistoryRun, settings: Settings): Promise<string | undefined> {
  const listed = store.list() ?? [];
  const files = runFilesIn(listed);
  if (store.isBranch && listed.length > 0 && files.length === 0)
    throw new InputError(`${store.name} has other files and no history; name a branch that is only for the history`);
  const [earlier] = openRuns(
    store,
    files.filter(({ id }) => id === run.id).map(({ file }) => file),
    () => {},
  );
  const text = runText(run, settings);
  if (earlier && runText({ ...run, parts: readParts(earlier).parts }, settings) === text) return undefined;
  const file = `${run.date.slice(0, 4)}/${run.date.replace(/[-:.]/g, '')}-${run.id}-${partsDigest(run.parts)}.jsonl`;
  await store.add(file, text, `Add the sweep of ${run.commit?.slice(0, 12) ?? run.date}`);
  return file;
}
