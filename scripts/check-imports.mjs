// Holds src/ to the order of folders in docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const PULL_REQUESTS = ['comment', 'reuse', 'sign-off', 'sweep', 'dispatch', 'commands', 'refresh', 'report'];
/** A folder may import only those before it. */
const FOLDERS = [
  ...'core yaml project ports matrix changelog plan check results cluster images pull-requests'.split(' '),
  ...PULL_REQUESTS.map((name) => `pull-requests/${name}`),
  'init',
  'adapters',
  'entry',
];
const COMPUTING_BUILTINS = ['node:buffer', 'node:crypto', 'node:path', 'node:util'];
const PACKAGE_HOMES = [
  [/^@actions\/artifact$/, 'adapters/'],
  [/^@actions\//, 'entry/'],
  [/^@octokit\//, 'adapters/github/'],
  [/^commander$/, 'entry/'],
  [/^execa$/, 'adapters/'],
];
const EFFECTS =
  /\bprocess\.(env|cwd|argv|std|exit|pid|kill|on)|\bDate\.now\(|new Date\(\)|\bfetch\(|Math\.random\(|\bconsole\./;

const rankOf = (file) => FOLDERS.findLastIndex((folder) => file.startsWith(`${folder}/`));

function* faultsIn(file, text) {
  const rank = rankOf(file);
  if (rank < 0) yield 'this is not in a known folder';
  const usesPorts = rank < FOLDERS.indexOf('adapters');
  const effect = usesPorts && EFFECTS.exec(text);
  if (effect) yield `${effect[0]} belongs behind a port`;
  const [, schema] = /^import (?!type )[^;]*'(\.[^']*\.schema\.ts)'/m.exec(text) ?? [];
  if (schema && !file.endsWith('.schema.ts'))
    yield `import the values of ${schema} from #schemas/, or typebox is shipped`;
  for (const [, target] of text.matchAll(/(?:\bfrom |^import |\bimport\()'([^']+)'/gm)) {
    if (/^[.#]/.test(target)) {
      const reached = rankOf(target.split('#schemas/')[1] ?? path.posix.join(path.posix.dirname(file), target));
      if (reached > rank) yield `${FOLDERS[rank]}/ may not import ${FOLDERS[reached]}/ (${target})`;
    } else if (usesPorts && target.startsWith('node:') && !COMPUTING_BUILTINS.includes(target)) {
      yield `${target} belongs behind a port`;
    }
    const home = PACKAGE_HOMES.find(([pattern]) => pattern.test(target))?.[1];
    if (home && !file.startsWith(home)) yield `only ${home} may import ${target}`;
  }
}

const root = process.argv[2] ?? 'src';
for (const file of readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'))) {
  for (const fault of faultsIn(file, readFileSync(path.join(root, file), 'utf8'))) {
    console.error(`${root}/${file}: ${fault}`);
    process.exitCode = 1;
  }
}
