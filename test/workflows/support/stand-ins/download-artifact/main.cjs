const path = require('node:path');

const { env } = process;
const words = { '*': '.*', '{': '(', ',': '|', '}': ')' };
const pattern = new RegExp(`^${(env.INPUT_NAME || env.INPUT_PATTERN).replace(/[*{,}]/g, (sign) => words[sign])}$`);

void import(env.STAND_IN_CLIENT).then(async ({ default: client }) => {
  const found = (await client.listArtifacts()).artifacts.filter(({ name }) => pattern.test(name));
  // Like the real one, it gives an artifact a folder of its own only when there are several.
  for (const { id, name } of found)
    await client.downloadArtifact(id, { path: path.join(env.INPUT_PATH, found.length > 1 ? name : '') });
});
