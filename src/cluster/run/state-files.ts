import path from 'node:path';
import { LAUNCH_RECORD_VERSION } from '#schemas/cluster/run/launch-record.schema.ts';
import { asFailure } from '../../core/failures.ts';
import { readVersioned } from '../../core/json.ts';
import type { Validator } from '../../core/schema/validator.ts';
import type { Context } from '../../ports/context.ts';

/** The JSON files in a folder that several runs write to, by path. One that can't be read is named and left out. */
export function readStateFiles<T>({ files, log }: Context, folder: string, validator: Validator<T>): [string, T][] {
  const names = files.list(folder).filter((name) => name.endsWith('.json'));
  return names.flatMap((name): [string, T][] => {
    const file = path.join(folder, name);
    try {
      const bytes = files.read(file);
      return bytes ? [[file, readVersioned(file, bytes, validator, LAUNCH_RECORD_VERSION)]] : [];
    } catch (error) {
      log.warning(asFailure(error).message);
      return [];
    }
  });
}
