// Builds dist/ from src/, and from what generate.mjs wrote to build/.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { licenceNotices } from './licence-notices.mjs';

process.chdir(path.join(import.meta.dirname, '..'));
rmSync('dist', { recursive: true, force: true });
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

const options = {
  absWorkingDir: process.cwd(),
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  // Each `import()` becomes a file of its own, so a command loads only the libraries that it uses.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // In Node 20, each `{ ...a, b }` gets a new hidden class, which slows all code that reads the object.
  supported: { 'object-rest-spread': false },
  conditions: ['bundle'],
  define: { SWEEPGATE_VERSION: JSON.stringify(version) },
  // For the libraries that are CommonJS.
  banner: {
    js: `import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);`,
  },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 500,
  legalComments: 'none',
  sourcemap: true,
  sourcesContent: false,
  metafile: true,
};
// Built together, the two would cut the command line's code into dozens of small files, which Node loads slowly.
const builds = [
  await build({ ...options, entryPoints: ['src/entry/cli.ts'], outdir: 'dist' }),
  await build({ ...options, entryPoints: ['src/entry/actions/*.ts'], outdir: 'dist/actions' }),
];

// `init` copies dist/ into repositories that have a package.json of their own, or none.
writeFileSync('dist/package.json', '{ "type": "module" }\n');
writeFileSync('dist/licenses.txt', licenceNotices(builds.map(({ metafile }) => metafile)));
