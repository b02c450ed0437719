// Holds src/ to the layers in docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const PURE = 'diagnostics document config matrix changelog plan checks capacity launch results report'.split(' ');
const LAYERS = [...PURE, 'commands', 'adapters', 'entry'];
const COMPUTING_BUILTINS = ['node:buffer', 'node:crypto', 'node:path', 'node:util'];
const PACKAGE_HOMES = [
  [/^@actions\//, 'entry/'],
  [/^@octokit\//, 'adapters/github/'],
  [/^commander$/, 'entry/'],
  [/^execa$/, 'adapters/'],
];
const EFFECTS =
  /\bprocess\.(env|cwd|argv|std|exit|pid|kill|on)|\bDate\.now\(|new Date\(\)|\bfetch\(|Math\.random\(|\bconsole\./;

function* faultsIn(file, text) {
  const layer = file.split('/')[0];
  const rank = LAYERS.indexOf(layer);
  if (rank < 0) yield `${layer}/ is not a known layer`;
  const usesPorts = rank <= LAYERS.indexOf('commands');
  const effect = usesPorts && EFFECTS.exec(text);
  if (effect) yield `${effect[0]} belongs behind a port`;
  for (const [, target] of text.matchAll(/(?:\bfrom |^import |\bimport\()'([^']+)'/gm)) {
    if (target.startsWith('.')) {
      const reached = path.posix.join(path.posix.dirname(file), target).split('/')[0];
      if (LAYERS.indexOf(reached) > rank) yield `${layer}/ may not import ${reached}/`;
    } else if (usesPorts && target.startsWith('node:') && !COMPUTING_BUILTINS.includes(target)) {
      yield `${target} belongs behind a port`;
    }
    const home = PACKAGE_HOMES.find(([pattern]) => pattern.test(target))?.[1];
    if (home && !file.startsWith(home)) yield `only ${home} may import ${target}`;
  }
}

const root = process.argv[2] ?? 'src';
for (const file of readdirSync(root, { recursive: true }).filter((name) => name.endsWith('.ts'))) {
  for (const fault of faultsIn(file, readFileSync(path.join(root, file), 'utf8'))) {
    console.error(`${root}/${file}: ${fault}`);
    process.exitCode = 1;
  }
}
