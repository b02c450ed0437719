// Runs the *.schema.ts modules at build time, so that the bundle holds plain data and ready validators,
// and neither typebox nor ajv's compiler.
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { compileFunction } from 'node:vm';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';

/** Evaluates every schema module. Returns their exports by absolute path, and the options that they give ajv. */
export async function evaluateSchemaModules() {
  const files = readdirSync('src', { recursive: true })
    .filter((file) => file.endsWith('.schema.ts'))
    .map((file) => path.resolve('src', file));
  const contents = [
    ...files.map((file, index) => `export * as m${index} from ${JSON.stringify(file)};`),
    `export { AJV_OPTIONS } from './src/core/schema/define.ts';`,
  ].join('\n');
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    format: 'cjs',
    platform: 'node',
    write: false,
  });
  const module = {};
  compileFunction(outputFiles[0].text, ['module', 'require'])(module, createRequire(import.meta.url));
  return {
    modules: new Map(files.map((file, index) => [file, module.exports[`m${index}`]])),
    ajvOptions: module.exports.AJV_OPTIONS,
  };
}

const isShape = (value) => typeof value?.errorsOf === 'function';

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
  const { default: _, ...top } = share(JSON.parse(JSON.stringify(schema)));
  for (const [name, { default: _default, ...part }] of Object.entries($defs)) $defs[name] = part;
  return { ...top, $defs };
}

/** An esbuild plugin that puts each schema module's evaluated exports in its place. `emit` writes a validator's file. */
export function precompiledSchemas({ modules, ajvOptions }, emit) {
  async function declare(file, [name, value]) {
    if (typeof value === 'function') throw new Error(`${file}: a schema module may export data and shapes only`);
    if (!isShape(value)) return `export const ${name} = ${JSON.stringify(value)};`;
    const validator = `validators/${path.relative('src', file).replace('.schema.ts', '').replaceAll(path.sep, '-')}.${name}.js`;
    const ajv = new Ajv({ ...ajvOptions, inlineRefs: false, code: { source: true } });
    const code = standaloneCode(ajv, ajv.compile(withSharedParts(value.schema)));
    await emit(
      validator,
      `${code};module.exports.schema = JSON.parse(${JSON.stringify(JSON.stringify(value.schema))});`,
    );
    return `export const ${name} = /* @__PURE__ */ (() => {
      let loaded;
      const validator = () => (loaded ??= require('./${validator}'));
      return { get schema() { return validator().schema; }, errorsOf: (value) => (validator()(value) ? [] : validator().errors) };
    })();`;
  }
  return {
    name: 'precompiled-schemas',
    setup(bundler) {
      bundler.onLoad({ filter: /\.schema\.ts$/, namespace: 'file' }, async ({ path: file }) => {
        const declarations = await Promise.all(Object.entries(modules.get(file)).map((entry) => declare(file, entry)));
        return { contents: declarations.join('\n') };
      });
    },
  };
}

/** The JSON Schema files for editors, by name. A field with a default may be left out of a file. */
export function editorSchemas({ modules }) {
  const relax = (_key, value) =>
    Array.isArray(value?.required) && value.properties
      ? { ...value, required: value.required.filter((name) => value.properties[name]?.default === undefined) }
      : value;
  return [...modules.values()]
    .flatMap((module) => Object.entries(module.published ?? {}))
    .map(([name, schema]) => [
      `${name}.json`,
      `${JSON.stringify({ $schema: 'http://json-schema.org/draft-07/schema#', ...schema }, relax, 2)}\n`,
    ]);
}
