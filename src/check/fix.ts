import path from 'node:path';
import { groupBy } from '../core/collections.ts';
import type { Fix } from '../core/diagnostic.ts';
import { decode, encode, encodingOf } from '../core/encoding.ts';
import type { Context } from '../ports/context.ts';
import { applyEdits } from '../yaml/edit.ts';
import { runCheck, type CheckOptions } from './command.ts';

/** Fixes that touch the same text need a round each, and one fix may reveal the need for another. */
const MOST_ROUNDS = 6;

function independent(fixes: Fix[]): Fix[] {
  const overlap = (a: Fix, b: Fix): boolean =>
    a.edits.some((x) => b.edits.some((y) => x.start <= y.end && y.start <= x.end));
  const chosen: Fix[] = [];
  for (const fix of fixes) if (!chosen.some((other) => overlap(fix, other))) chosen.push(fix);
  return chosen;
}

/** Applies the safe fixes to the working tree. With `dryRun` it only names them. */
export async function applyFixes(context: Context, options: CheckOptions, dryRun: boolean): Promise<void> {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const fixable = (await runCheck(context, options)).diagnostics.filter(({ fix }) => fix);
    for (const [file, diagnostics] of groupBy(fixable, ({ place }) => place.file)) {
      const all = [...new Set(diagnostics.flatMap(({ fix }) => fix ?? []))];
      const fixes = dryRun ? all : independent(all);
      const absolute = path.join(context.git.root, file);
      const bytes = context.files.read(absolute);
      const edits = fixes.flatMap((fix) => fix.edits);
      if (bytes && !dryRun) context.files.write(absolute, encode(applyEdits(decode(bytes), edits), encodingOf(bytes)));
      for (const { description } of fixes)
        context.log.info(`${dryRun ? 'would fix' : 'fixed'} ${file}: ${description}`);
    }
    if (dryRun || fixable.length === 0) return;
  }
}
