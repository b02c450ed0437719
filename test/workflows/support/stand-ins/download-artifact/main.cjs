const fs = require('node:fs');
const path = require('node:path');

const { env } = process;
const target = path.resolve(env.GITHUB_WORKSPACE, env.INPUT_PATH);
const words = { '*': '.*', '{': '(', ',': '|', '}': ')' };
const pattern = new RegExp(`^${(env.INPUT_PATTERN || '*').replace(/[*{,}]/g, (sign) => words[sign])}$`);
const names = env.INPUT_NAME
  ? [env.INPUT_NAME]
  : fs.readdirSync(env.STAND_IN_ARTIFACTS).filter((name) => pattern.test(name));

// Like the real one, it gives an artifact a folder of its own only when there are several.
for (const name of names)
  fs.cpSync(path.join(env.STAND_IN_ARTIFACTS, name), names.length > 1 ? path.join(target, name) : target, {
    recursive: true,
  });
