// GitHub's own description of its API, as cut by scripts/slice-github-api.mjs.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { ROOT } from '../repo.ts';

function readAll(part) {
  const folder = path.join(ROOT, 'test/fixtures/github-api', part);
  const read = (file) => [path.basename(file, '.json'), JSON.parse(readFileSync(path.join(folder, file), 'utf8'))];
  return Object.fromEntries(readdirSync(folder).map(read));
}

const schemas = readAll('schemas');
const ajv = addFormats(
  new Ajv({ strict: false, logger: false, schemas, inlineRefs: false, code: { optimize: false } }),
);

/** Values that may hold slashes. */
const OPEN_ENDED = ['ref', 'path', 'base', 'head'];
const operations = Object.values(readAll('operations')).map((operation) => {
  const group = (_, name) => `(?<${name}>${OPEN_ENDED.includes(name) ? '.+' : '[^/]+'})`;
  return {
    ...operation,
    pattern: new RegExp(`^${operation.path.replaceAll('.', '\\.').replace(/\{(\w+)\}/g, group)}$`),
  };
});
operations.sort((a, b) => b.path.length - a.path.length);

export function findOperation(method, pathname) {
  const operation = operations.find((known) => known.method === method && known.pattern.test(pathname));
  const found = Object.entries(operation?.pattern.exec(pathname).groups ?? {});
  return { operation, params: Object.fromEntries(found.map(([name, value]) => [name, decodeURIComponent(value)])) };
}

function hold(what, schema, value) {
  if (!ajv.validate(schema, value)) throw new Error(`${what} ${ajv.errorsText(ajv.errors, { dataVar: '' })}`);
}

/** Throws for a request that the description does not allow. GitHub would ignore a misspelt name; this does not. */
export function checkRequest({ query: known, body: schema }, query, body) {
  for (const [name, text] of Object.entries(query)) {
    if (!known[name]) throw new Error(`the query has the unknown parameter ${name}`);
    // `created` is described as a time, but takes a range.
    if (name !== 'created')
      hold(`the parameter ${name}`, known[name], known[name].type === 'integer' ? Number(text) : text);
  }
  if (schema) hold('the body', schema, body ?? {});
  const unknown = Object.keys(body ?? {}).find((name) => !(schema?.oneOf?.[0] ?? schema)?.properties?.[name]);
  if (unknown) throw new Error(`the body has the unknown field ${unknown}`);
}

const BLANKS = {
  uri: 'https://github.com/',
  'date-time': '2026-01-01T00:00:00Z',
  integer: 0,
  number: 0,
  boolean: false,
};

/** Adds blanks for the required fields that a route leaves out, and refuses fields that GitHub does not have. */
function filled(schema, value) {
  if (schema.$ref) return filled(schemas[schema.$ref], value);
  const choices = schema.anyOf ?? schema.oneOf;
  if (value === null || (value === undefined && choices?.some(({ type }) => type === 'null'))) return null;
  if (choices) {
    const isList = (choice) => (schemas[choice.$ref] ?? choice).type === 'array';
    return filled(choices.find((choice) => isList(choice) === Array.isArray(value)) ?? choices[0], value);
  }
  if (schema.type === 'array') return (value ?? []).map((item) => filled(schema.items, item));
  if (!schema.properties) {
    return (
      value ?? schema.enum?.[0] ?? BLANKS[schema.format] ?? BLANKS[schema.type] ?? (schema.type === 'object' ? {} : '')
    );
  }
  const given = Object.keys(value ?? {}).filter((name) => value[name] !== undefined);
  const fields = [...new Set([...given, ...(schema.required ?? [])])].map((name) => {
    if (!schema.properties[name] && given.includes(name)) throw new Error(`the reply has the unknown field ${name}`);
    return [name, filled(schema.properties[name] ?? {}, value?.[name])];
  });
  return Object.fromEntries(fields);
}

/** The whole of a successful reply, from the fields that matter. */
export function completeReply({ replies }, status, body) {
  if (!(status in replies)) throw new Error(`GitHub never answers ${status}`);
  if (!replies[status]) return undefined;
  const reply = filled(replies[status], body);
  hold('the reply', replies[status], reply);
  return reply;
}
