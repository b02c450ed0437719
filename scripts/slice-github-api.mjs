// Cuts the operations that the fake GitHub server implements out of GitHub's OpenAPI description.
//   npm pack @octokit/openapi && tar xzf octokit-openapi-*.tgz      (outside this repository: it is large)
//   node scripts/slice-github-api.mjs PATH/package [OPERATION-ID...]
// It renews the operations that are there, and adds those that are named, such as `issues/lock`.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const TARGET = path.join(import.meta.dirname, '../test/fixtures/github-api');
const PROSE = /^(description|title|example|examples|default|deprecated|readOnly|discriminator|x-.*)$/;

const [source, ...added] = process.argv.slice(2);
if (!source) throw new Error('name the folder of the unpacked @octokit/openapi');
const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
const api = read(path.join(source, 'generated/api.github.com.json'));
const resolve = (node) =>
  node.$ref
    ?.split('/')
    .slice(1)
    .reduce((inner, key) => inner[key], api) ?? node;
const mapValues = (map, change) => Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value)]));

function write(file, value) {
  mkdirSync(path.dirname(path.join(TARGET, file)), { recursive: true });
  writeFileSync(path.join(TARGET, file), `${JSON.stringify(value)}\n`);
}

const shared = new Set();

/** Plain JSON Schema without the prose. A shared schema gets a file of its own, and is referred to by its name. */
function convert(schema) {
  if (typeof schema !== 'object') return schema;
  if (schema.$ref) {
    const name = path.basename(schema.$ref);
    if (!shared.has(name) && shared.add(name)) write(`schemas/${name}.json`, convert(resolve(schema)));
    return { $ref: name };
  }
  const { nullable, ...kept } = Object.fromEntries(Object.entries(schema).filter(([key]) => !PROSE.test(key)));
  if (kept.properties) kept.properties = mapValues(kept.properties, convert);
  for (const key of ['items', 'additionalProperties']) if (key in kept) kept[key] = convert(kept[key]);
  for (const key of ['oneOf', 'anyOf', 'allOf']) if (key in kept) kept[key] = kept[key].map(convert);
  return nullable ? { anyOf: [kept, { type: 'null' }] } : kept;
}

function bodyOf(part) {
  const schema = part && resolve(part).content?.['application/json']?.schema;
  return schema ? convert(schema) : null;
}

const folder = path.join(TARGET, 'operations');
const present = existsSync(folder) ? readdirSync(folder).map((file) => read(path.join(folder, file)).id) : [];
const wanted = new Set([...present, ...added]);
for (const [route, methods] of Object.entries(api.paths)) {
  for (const [method, { operationId: id, parameters = [], requestBody, responses }] of Object.entries(methods)) {
    if (!wanted.delete(id)) continue;
    const query = parameters.map(resolve).filter((parameter) => parameter.in === 'query');
    const successes = Object.entries(responses).filter(([status]) => status < 400);
    write(`operations/${id.replace('/', '.')}.json`, {
      id,
      method: method.toUpperCase(),
      path: route,
      query: Object.fromEntries(query.map(({ name, schema }) => [name, convert(schema)])),
      body: bodyOf(requestBody),
      replies: mapValues(Object.fromEntries(successes), bodyOf),
    });
  }
}
if (wanted.size > 0) throw new Error(`there is no operation ${[...wanted].join(', ')}`);

const { name, version } = read(path.join(source, 'package.json'));
copyFileSync(path.join(source, 'LICENSE'), path.join(TARGET, 'LICENSE'));
writeFileSync(
  path.join(TARGET, 'README.md'),
  `Cut by \`scripts/slice-github-api.mjs\` from ${name} ${version}, the Octokit contributors' package of GitHub's\nOpenAPI description, under the MIT licence in [LICENSE](LICENSE). Run the script to change these files.\n`,
);
