import { readdirSync, readFileSync } from 'node:fs';

/** This package of `@actions/artifact` names no licence. Debian's copyright file for node-buffers has its author's. */
const KNOWN = { 'buffers@0.1.1': 'MIT, by James Halliday' };

/** The licence of every package that has code in the bundle, from esbuild's account of its inputs. */
export function licenceNotices(metafiles) {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.keys(output.inputs))
    .map((file) => /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//.exec(file)?.[1])
    .filter(Boolean);
  const notices = [...new Set(folders)].map((folder) => {
    const {
      name,
      version,
      license = KNOWN[`${name}@${version}`],
    } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice)/i.test(file))
      .sort()
      .map((file) => readFileSync(`${folder}/${file}`, 'utf8').replaceAll('\r\n', '\n').trim());
    if (!license && texts.length === 0) throw new Error(`${name} states no licence`);
    return [`${name} ${version} (${license ?? 'see below'})`, ...texts].join('\n\n');
  });
  return `${[...new Set(notices)].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
