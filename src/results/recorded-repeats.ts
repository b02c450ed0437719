// `run --repeats` adds jobs that plan.json lacks. The results folder records that, for the commands that read it.
import path from 'node:path';
import { REPEATS_VERSION, repeatsValidator } from '#schemas/results/repeats.schema.ts';
import { readVersioned, toJson } from '../core/json.ts';
import type { Files } from '../ports/files.ts';

const fileIn = (results: string): string => path.join(results, 'repeats.json');

/** Without a count, an earlier record is removed, so that old repeats are not mixed with new results. */
export function recordRepeats(files: Files, results: string, repeats: number | undefined): void {
  if (repeats === undefined) files.remove(fileIn(results));
  else files.write(fileIn(results), toJson({ version: REPEATS_VERSION, repeats }));
}

export function recordedRepeats(files: Files, results: string): number | undefined {
  const bytes = files.read(fileIn(results));
  return bytes && readVersioned(fileIn(results), bytes, repeatsValidator, REPEATS_VERSION).repeats;
}
