const fs = require('node:fs');
const path = require('node:path');

const { env } = process;
const name = env.INPUT_NAME;
const [source, ...excluded] = env.INPUT_PATH.trim()
  .split('\n!')
  .map((line) => path.resolve(env.GITHUB_WORKSPACE, line));
const target = path.join(env.STAND_IN_ARTIFACTS, name);
const isHidden = (file) =>
  env['INPUT_INCLUDE-HIDDEN-FILES'] !== 'true' && /(^|\/)\./.test(path.relative(env.GITHUB_WORKSPACE, file));

if (!/^[^":<>|*?\\/\r\n]+$/.test(name)) throw new Error(`not an artifact name: ${name}`);
const found = fs.statSync(source, { throwIfNoEntry: false });
if (!found || isHidden(source) || (found.isDirectory() && fs.readdirSync(source).length === 0)) {
  if (env['INPUT_IF-NO-FILES-FOUND'] === 'error') throw new Error(`no files at ${source}`);
} else {
  if (env.INPUT_OVERWRITE === 'true') fs.rmSync(target, { recursive: true, force: true });
  // Fails for a name that the run has used.
  fs.mkdirSync(target);
  const copy = found.isDirectory() ? target : path.join(target, path.basename(source));
  fs.cpSync(source, copy, { recursive: true, filter: (file) => !isHidden(file) && !excluded.includes(file) });
}
