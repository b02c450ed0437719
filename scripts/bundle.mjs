// Builds dist/ and schemas/. All entry points share one bundle, whose modules are evaluated on first use.
// Node parses a whole file before it runs any of it, so libraries and validators are files of their own,
// and the commands that run on every save have a smaller bundle, quick.js.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build, transform } from 'esbuild';
import { licenceNotices } from './licence-notices.mjs';
import { editorSchemas, evaluateSchemaModules, precompiledSchemas } from './schema-modules.mjs';

process.chdir(path.join(import.meta.dirname, '..'));

/** Needed by nearly every command, or so small that another file would cost more. */
const INLINE_LIBRARIES = ['commander', 'js-yaml', 'fastest-levenshtein', 'markdown-table', 'd3-array', 'ms'];

const files = new Map();
const metafiles = [];

async function bundle(file, contents, options = {}) {
  if (files.has(`dist/${file}`)) return;
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: '.' },
    absWorkingDir: process.cwd(),
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    banner: { js: `'use strict';` },
    legalComments: 'none',
    preserveSymlinks: true,
    metafile: true,
    write: false,
    ...options,
  });
  files.set(`dist/${file}`, outputFiles[0].text);
  metafiles.push(metafile);
}

/** Bundles each library that src/ imports into dist/libraries/, and loads it from there when it is first used. */
const separateLibraries = {
  name: 'separate-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/(libraries|validators)\/[\w.-]+\.js$/ }, () => ({ external: true }));
    bundler.onResolve({ filter: /^[@\w][^:]*$/ }, ({ path: name, importer }) => {
      const fromSource = importer.startsWith(path.resolve('src'));
      return fromSource && !INLINE_LIBRARIES.includes(name) ? { path: name, namespace: 'library' } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: 'library' }, async ({ path: name }) => {
      const file = `libraries/${name.replace(/\W+/g, '-').replace(/^-/, '')}.js`;
      const exported = Object.keys(await import(name)).filter((key) => /^[a-z]\w*$/i.test(key));
      await bundle(file, `export { ${exported.join(', ')} } from '${name}';`, {
        minify: true,
        keepNames: true,
        lineLimit: 500,
      });
      const bindings = exported.map((key) => `const _${key} = library.${key}; export { _${key} as ${key} };`);
      return { contents: [`const library = require('./${file}');`, ...bindings].join('\n') };
    });
  },
};

/**
 * js-yaml makes its parser's state by spreading, which in Node 20 gives the state another hidden class at each parse.
 * Compiling the spread away takes a fifth off the time of `check --all`.
 */
const yamlWithoutSpread = {
  name: 'yaml-without-spread',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]js-yaml\.mjs$/ }, async ({ path: file }) => {
      const { code } = await transform(readFileSync(file, 'utf8'), { supported: { 'object-rest-spread': false } });
      return { contents: code };
    });
  },
};

const actions = readdirSync('src/entry/actions').map((file) => `actions/${path.basename(file, '.ts')}`);
const loaders = ['cli', ...actions.sort()].map((entry) => `'${entry}': () => import('./src/entry/${entry}.ts')`);
const schemas = await evaluateSchemaModules();
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

const ours = {
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  define: { SWEEPGATE_VERSION: JSON.stringify(version) },
  plugins: [
    precompiledSchemas(schemas, (file, code) => bundle(file, code, { minify: true, lineLimit: 500 })),
    separateLibraries,
    yamlWithoutSpread,
  ],
};
await bundle('sweepgate.js', `export const entries = { ${loaders.join(', ')} };`, ours);
await bundle('quick.js', `import './src/entry/quick-cli.ts';`, ours);
files.set('dist/package.json', '{ "type": "commonjs" }\n');
files.set('dist/licenses.txt', licenceNotices(metafiles));
files.set(
  'dist/cli.js',
  `#!/usr/bin/env node
if (['check', 'plan', 'diff', 'matrix'].includes(process.argv[2])) require('./quick.js');
else require('./sweepgate.js').entries.cli();
`,
);
for (const action of actions) files.set(`dist/${action}.js`, `require('../sweepgate.js').entries['${action}']();\n`);
for (const [name, text] of editorSchemas(schemas)) files.set(`schemas/${name}`, text);

for (const folder of ['dist', 'schemas']) rmSync(folder, { recursive: true, force: true });
for (const [file, text] of files) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
}
