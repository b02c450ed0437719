import type { Part } from '#schemas/results/history/run.schema.ts';
import { groupBy } from '../../core/collections.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { InputError } from '../../core/failures.ts';
import { damageNote, readRun, runText, type HistoryRun } from './run-file.ts';
import type { HistoryStore } from './store.ts';

/** As `2026/20260807T120000000Z-30781313910.jsonl`: the time at which it was added, and the sweep's id. */
const RUN_FILE = /(?:^|\/)(\d{8}T\d{9}Z)-(\w+)\.jsonl$/;

export interface RunFile {
  file: string;
  time: string;
  id: string;
}

/** Newest first. Of the files of one sweep, whose failed jobs were run again, only the last counts. */
export function runFilesIn(listed: string[], until?: string): RunFile[] {
  const all = listed.flatMap((file) => {
    const [, time, id] = RUN_FILE.exec(file) ?? [];
    return time && id && time <= (until ?? time) ? { file, time, id } : [];
  });
  all.sort((a, b) => (a.time + a.id < b.time + b.id ? 1 : -1));
  return [...groupBy(all, ({ id }) => id).values()].map(([newest]) => newest);
}

export const strayNotes = (listed: string[]): Bilingual[] =>
  listed
    .filter((file) => file.endsWith('.jsonl') && !RUN_FILE.test(file))
    .map((file) => damageNote(`\`${file}\` is not named TIME-ID.jsonl`));

export function* readRuns(
  store: HistoryStore,
  files: RunFile[],
  wanted: (part: Part) => boolean,
  onDamage: (note: Bilingual) => void,
): Generator<HistoryRun> {
  for (const [file, content] of store.read(files.map((one) => one.file))) {
    if (content instanceof InputError) onDamage(damageNote(content.message));
    const run = content instanceof InputError ? undefined : readRun(file, content, wanted, onDamage);
    if (run) yield run;
  }
}

/** Returns the new file, or undefined if the history has these very results. */
export async function addRun(store: HistoryStore, run: HistoryRun): Promise<string | undefined> {
  const listed = store.list() ?? [];
  const files = runFilesIn(listed);
  if (store.isBranch && listed.length > 0 && files.length === 0)
    throw new InputError(`${store.name} has other files and no history; name a branch that is only for the history`);
  const [earlier] = readRuns(
    store,
    files.filter(({ id }) => id === run.id),
    () => true,
    () => {},
  );
  if (earlier && JSON.stringify(earlier.parts) === JSON.stringify(run.parts)) return undefined;
  const file = `${run.date.slice(0, 4)}/${run.date.replace(/[-:.]/g, '')}-${run.id}.jsonl`;
  await store.add(file, runText(run), `Add the sweep of ${run.commit?.slice(0, 12) ?? run.date}`);
  return file;
}
