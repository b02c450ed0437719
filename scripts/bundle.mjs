// Builds dist/ and schemas/. All entry points share one bundle, whose modules are evaluated on first use.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { licenceNotices } from './licence-notices.mjs';
import { editorSchemas, evaluateSchemaModules, precompiledSchemas } from './schema-modules.mjs';

process.chdir(path.join(import.meta.dirname, '..'));

const actions = readdirSync('src/entry/actions').map((file) => `actions/${path.basename(file, '.ts')}`);
const entries = ['cli', ...actions.sort()];
const loaders = entries.map((entry) => `'${entry}': () => import('./src/entry/${entry}.ts')`);
const schemas = await evaluateSchemaModules();
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

const { outputFiles, metafile } = await build({
  stdin: { contents: `export const entries = { ${loaders.join(', ')} };`, resolveDir: '.' },
  absWorkingDir: process.cwd(),
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  banner: { js: `'use strict';` },
  define: { SWEEPGATE_VERSION: JSON.stringify(version) },
  legalComments: 'none',
  preserveSymlinks: true,
  plugins: [precompiledSchemas(schemas)],
  metafile: true,
  write: false,
});

function write(file, text, mode = 0o644) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text, { mode });
}

for (const folder of ['dist', 'schemas']) rmSync(folder, { recursive: true, force: true });
write('dist/package.json', '{ "type": "commonjs" }\n');
write('dist/sweepgate.js', outputFiles[0].text);
write('dist/licenses.txt', licenceNotices(metafile));
write('dist/cli.js', `#!/usr/bin/env node\nrequire('./sweepgate.js').entries.cli();\n`, 0o755);
for (const action of actions) write(`dist/${action}.js`, `require('../sweepgate.js').entries['${action}']();\n`);
for (const [name, text] of editorSchemas(schemas)) write(`schemas/${name}`, text);
