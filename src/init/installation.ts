import path from 'node:path';
import { decode } from '../core/encoding.ts';
import { InputError } from '../core/failures.ts';
import { ownValue } from '../core/values.ts';
import type { Files } from '../ports/files.ts';
import type { PresetName } from '../project/presets/table.ts';
import { SETTINGS_FILE } from '../project/settings/read.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import {
  STARTER_CHANGELOG,
  STARTER_MASTER,
  starterLabel,
  starterRunners,
  starterSettings,
  type FoundCluster,
} from './starter.ts';
const HOME = '.github/sweepgate';
export const BUNDLE = `${HOME}/dist`;

export interface ActionSource {
  repo: string;
  ref: string;
}

/** A file to install, by its path from the repository root. */
export interface InstalledFile {
  file: string;
  content: Uint8Array;
}

const textPart = (file: string, text: string): InstalledFile => ({ file, content: new TextEncoder().encode(text) });

export const textOf = ({ content }: InstalledFile): string => decode(content);

/** The files of one file or folder of the package, with their paths below `target`. */
function shipped(source: Files, name: string, target: string): InstalledFile[] {
  if (!source.exists(name))
    throw new InputError(`this copy of sweepgate has no ${name}; run \`init\` from a clone or an installed package`);
  const files = path.extname(name) === '' ? source.list(name).map((file) => `${name}/${file}`) : [name];
  return files.map((file) => ({ file: path.posix.join(target, file), content: source.read(file) ?? new Uint8Array() }));
}

/** The placeholder for the jobs' secrets, wherever the shipped workflows declare them or pass them on. */
const JOB_SECRET = 'HF_TOKEN';
const SECRET_NAME = /(?<=\bsecrets\.)\w+/g;
/** Matches a workflow that is only called. It gets its secrets from its caller, under sweepgate's names. */
const DECLARES_SECRETS = /^ +\w+: \{ required: false \}$/m;

function withSecrets(workflow: string, { launch, 'secret-names': names }: Settings): string {
  const ofJobs = [...new Set(launch.secrets)].filter((name) => ownValue(names, name) !== '');
  const text = workflow.replace(
    new RegExp(`(^ +env:\\n)?(^ +${JOB_SECRET}: .*\\n)`, 'gm'),
    (_, heading: string = '', line: string) =>
      ofJobs.length === 0 ? '' : heading + ofJobs.map((name) => line.replaceAll(JOB_SECRET, name)).join(''),
  );
  return DECLARES_SECRETS.test(text) ? text : text.replace(SECRET_NAME, (name) => ownValue(names, name) || name);
}

export function workflowParts(source: Files, settings: Settings, branch: string, uses?: ActionSource): InstalledFile[] {
  // A branch filter is a pattern, in which `!` and `+` are special. Quotes stop YAML reading 1.0 as a number.
  const filter = branch === 'main' ? branch : JSON.stringify(branch.replace(/[!+]/g, '\\$&'));
  return shipped(source, 'workflows', '.github').map((part) => {
    const text = withSecrets(textOf(part), settings)
      .replaceAll('branches: [main]', () => `branches: [${filter}]`)
      .replace(/(?<=cron: ').*(?=' # sweeps)/, () => settings.schedule.cron)
      .replace(/(?<=uses: )\.\/\.github\/sweepgate(\S*)/g, (local, folder: string) =>
        uses ? `${uses.repo}${folder}@${uses.ref}` : local,
      );
    return textPart(part.file, text);
  });
}

/** The secrets that the installed workflows read from GitHub. */
export function secretsIn(workflows: InstalledFile[]): string[] {
  const texts = workflows.map(textOf).filter((text) => !DECLARES_SECRETS.test(text));
  const named = texts.flatMap((text) => text.match(SECRET_NAME) ?? []);
  return [...new Set(named)].filter((name) => name !== 'GITHUB_TOKEN').sort();
}

export const actionParts = (source: Files): InstalledFile[] => [
  ...['action.yml', 'actions', 'dist']
    .flatMap((name) => shipped(source, name, HOME))
    .filter(({ file }) => !file.endsWith('.map')),
  textPart(`${HOME}/.gitignore`, '# Many repositories ignore dist/, but the actions run from this one.\n!*\n'),
  textPart(`${HOME}/.gitattributes`, '* linguist-generated\n'),
];

export const schemaParts = (source: Files): InstalledFile[] => shipped(source, 'schemas', HOME);

const schemasFrom = (file: string): string => path.posix.relative(path.posix.dirname(file), `${HOME}/schemas`);

/** A YAML file, under the line that tells an editor its schema. */
const yamlPart = (file: string, schema: string, text: string): InstalledFile =>
  textPart(file, `# yaml-language-server: $schema=${schemasFrom(file)}/${schema}.json\n${text}`);

export const settingsPart = (root: string, preset: PresetName): InstalledFile =>
  yamlPart(path.posix.join(root, SETTINGS_FILE), 'settings', `version: 1\npreset: ${preset}\n`);

export const STARTER_FILE = 'configs/team-master.yaml';
const ENGINE_EXAMPLE = 'examples/llama-cpp';

export function starterParts(
  { paths }: Settings,
  found: FoundCluster | undefined,
  master = STARTER_MASTER,
): InstalledFile[] {
  return [
    yamlPart(STARTER_FILE, 'master', master.replace(starterLabel(undefined), starterLabel(found))),
    yamlPart(paths.runners, 'runners', starterRunners(found)),
    yamlPart(SETTINGS_FILE, 'settings', starterSettings(found)),
    yamlPart(paths.changelog, 'changelog', STARTER_CHANGELOG),
  ];
}

/** The starter files with llama.cpp as the engine, and that example's programs. */
export function engineExampleParts(
  source: Files,
  settings: Settings,
  found: FoundCluster | undefined,
): InstalledFile[] {
  const parts = shipped(source, ENGINE_EXAMPLE, '.');
  const master = parts.find(({ file }) => file.endsWith('.yaml'));
  return [...starterParts(settings, found, master && textOf(master)), ...parts.filter((part) => part !== master)];
}

export function exampleParts(source: Files): InstalledFile[] {
  const parts = ['configs', 'perf-changelog.yaml', 'examples'].flatMap((name) => shipped(source, name, '.'));
  // The walk-through belongs to sweepgate's own clone.
  return parts
    .filter(({ file }) => file !== 'examples/start.mjs' && !file.startsWith(ENGINE_EXAMPLE))
    .map((part) =>
      part.file.endsWith('.yaml')
        ? textPart(part.file, textOf(part).replace(/(?<=\$schema=)(\.\.\/)*schemas/, schemasFrom(part.file)))
        : part,
    );
}
