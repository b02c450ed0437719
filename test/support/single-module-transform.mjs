// A jest transform that turns a library's entry point into one module with all that it imports.
import { buildSync } from 'esbuild';
import { readFileSync } from 'node:fs';
import { createHash } from 'node:crypto';

const LOCK_FILE = new URL('../../package-lock.json', import.meta.url);

export default {
  // The entry point's text may stay the same when the library is updated.
  getCacheKey: (_text, file) => createHash('sha256').update(file).update(readFileSync(LOCK_FILE)).digest('hex'),
  process(_text, file) {
    const { outputFiles } = buildSync({ entryPoints: [file], bundle: true, format: 'esm', write: false });
    return { code: outputFiles[0].text };
  },
};
