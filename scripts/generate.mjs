// Runs the *.schema.ts modules and writes their results: build/ gets each module as plain data and ready validators,
// and schemas/ the JSON Schema files for editors. The bundle takes `#schemas/…` from build/, by the `imports` of
// package.json, so it holds neither typebox nor ajv's compiler.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build, transformSync } from 'esbuild';

process.chdir(path.join(import.meta.dirname, '..'));
for (const folder of ['build', 'schemas']) rmSync(folder, { recursive: true, force: true });

function write(file, text) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.schema.ts'));
const contents = [
  ...files.map((file) => `export * as '${file}' from './src/${file}';`),
  `export { AJV_OPTIONS } from './src/core/schema/define.ts';`,
].join('\n');
const outfile = 'build/modules.js';
await build({ stdin: { contents, resolveDir: '.' }, bundle: true, format: 'esm', platform: 'node', outfile });
const { AJV_OPTIONS, ...modules } = await import(pathToFileURL(outfile).href);

/** The same schema with each distinct object in `$defs`, so that its validator is small functions, each compiled if used. */
function withSharedParts(schema) {
  const names = new Map();
  const $defs = {};
  const share = (whole) => {
    // ajv fills in no defaults within a union. Behind a `$ref` it would, even for a branch that then fails.
    if (typeof whole !== 'object' || whole === null || Array.isArray(whole) || whole.anyOf || whole.oneOf) return whole;
    const part = Object.fromEntries(Object.entries(whole).map(([key, inner]) => [key, share(inner)]));
    if (part.type !== 'object' || !part.properties) return part;
    const text = JSON.stringify(part);
    if (!names.has(text)) names.set(text, `part${names.size}`);
    $defs[names.get(text)] = part;
    return { $ref: `#/$defs/${names.get(text)}`, ...('default' in part ? { default: part.default } : {}) };
  };
  const withoutWords = (key, value) => (key === 'description' && typeof value === 'string' ? undefined : value);
  const { default: _, ...top } = share(JSON.parse(JSON.stringify(schema, withoutWords)));
  for (const [name, { default: _default, ...part }] of Object.entries($defs)) $defs[name] = part;
  return { ...top, $defs };
}

/** Node parses JSON in a string faster than the same data as code. */
const data = (value) => `/* @__PURE__ */ JSON.parse(${JSON.stringify(JSON.stringify(value))})`;

function declaration(file, [name, value]) {
  if (!value?.errorsOf)
    return `export const ${name} = ${typeof value === 'object' ? data(value) : JSON.stringify(value)};`;
  const ajv = new Ajv({ ...AJV_OPTIONS, inlineRefs: false, loopRequired: 2, loopEnum: 2, code: { source: true } });
  const code = standaloneCode(ajv, ajv.compile(withSharedParts(value.schema)));
  // Node reads all of a validator at each start, so it has short names, and is set up only when it is first used.
  write(`build/${file}.${name}.cjs`, transformSync(code, { minify: true, format: 'cjs' }).code);
  return `let ${name}Schema;
export const ${name} = {
  get schema() { return (${name}Schema ??= ${data(value.schema)}); },
  errorsOf(value) {
    const validate = require('./${path.basename(file)}.${name}.cjs');
    return validate(value) ? [] : validate.errors;
  },
};`;
}

/** A field with a default may be left out of a file. */
const withOptionalDefaults = (_key, value) =>
  Array.isArray(value?.required) && value.properties
    ? { ...value, required: value.required.filter((name) => value.properties[name]?.default === undefined) }
    : value;

write('build/package.json', '{ "type": "module", "sideEffects": false }\n');
for (const [file, { published = {}, ...exports }] of Object.entries(modules)) {
  // A function here only helps other schema modules.
  const shipped = Object.entries(exports).filter(([, value]) => typeof value !== 'function');
  write(`build/${file}.js`, shipped.map((entry) => declaration(file, entry)).join('\n'));
  for (const [name, schema] of Object.entries(published)) {
    const whole = { $schema: 'http://json-schema.org/draft-07/schema#', ...schema };
    write(`schemas/${name}.json`, `${JSON.stringify(whole, withOptionalDefaults, 2)}\n`);
  }
}
