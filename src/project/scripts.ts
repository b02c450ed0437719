import path from 'node:path';
import { SCENARIOS } from '#schemas/project/configs/master.schema.ts';
import { matchesPattern, matchesSequence } from '../core/wildcards.ts';
import { booleanIn } from '../yaml/scalars.ts';
import type { LocatedEntry } from './configs/entries.ts';
import type { Config, Entry, Scenario } from './configs/master.schema.ts';
import type { Masters } from './configs/masters.ts';
import type { Scope } from './settings/environment.ts';
import type { Settings } from './settings/settings.schema.ts';

/** What decides how a job is started, beside the runner that takes it. */
export interface LaunchKind extends Pick<Config, 'framework' | 'runner'> {
  scope: Scope;
  work: 'fixed' | 'agentic' | 'eval';
}

/** That, and what decides a point's script. */
export interface PointKind extends LaunchKind, Pick<Config, 'model-prefix' | 'precision' | 'serve'> {
  key: string;
  scenario: Scenario;
  'spec-decoding': Entry['spec-decoding'];
}

export const SCRIPT_PLACEHOLDERS: Record<string, (kind: Omit<PointKind, 'work'>) => string> = {
  config: ({ key }) => key,
  'model-prefix': (kind) => kind['model-prefix'],
  precision: ({ precision }) => precision,
  framework: ({ framework }) => framework,
  hardware: ({ runner }) => runner.replace(/^cluster:/, '').replace(/[-_].*/, ''),
  scenario: ({ scenario }) => (scenario === 'agentic-coding' ? 'agentic' : 'fixed_seq_len'),
  _mtp: (kind) => (kind['spec-decoding'] === 'mtp' ? '_mtp' : ''),
};

const PLACEHOLDER = /\{([\w-]+)\}/g;

export const kindOfEntry = (key: string, config: Config, { scenario, entry }: LocatedEntry): PointKind => ({
  key,
  'model-prefix': config['model-prefix'],
  precision: config.precision,
  framework: config.framework,
  runner: config.runner,
  scope: config.multinode ? 'multi-node' : 'single-node',
  scenario,
  work: scenario === 'agentic-coding' ? 'agentic' : 'fixed',
  'spec-decoding': entry['spec-decoding'],
  serve: config.serve,
});

/** Where a point's script may be, from the project root. The first that exists counts. With `serve` it has none. */
export const scriptCandidates = (kind: Omit<PointKind, 'work'>, { paths }: Settings): string[] =>
  (kind.serve ? [] : paths.scripts[kind.scope]).map((template) =>
    path.posix.normalize(template.replace(PLACEHOLDER, (_, name: string) => SCRIPT_PLACEHOLDERS[name]?.(kind) ?? '')),
  );

/** Tells whether some values of the placeholders would make one of these templates give a path. */
export function fitsTemplates(templates: string[]): (file: string) => boolean {
  const patterns = templates.map((template) => path.posix.normalize(template).replace(PLACEHOLDER, '*'));
  const parsed = patterns.map((pattern) => ({ start: pattern.replace(/[*?].*/s, ''), steps: pattern.split('/') }));
  return (file) =>
    parsed.some(
      ({ start, steps }) => file.startsWith(start) && matchesSequence(steps, file.split('/'), '', matchesPattern),
    );
}

/** What all points of a config have in common, read without parsing it where that can be avoided. */
export const quickKind = (masters: Masters, key: string): Omit<PointKind, 'scenario' | 'work' | 'spec-decoding'> => ({
  key,
  'model-prefix': masters.quickText(key, 'model-prefix'),
  precision: masters.quickText(key, 'precision'),
  framework: masters.quickText(key, 'framework'),
  runner: masters.quickText(key, 'runner'),
  scope: booleanIn(masters.quickText(key, 'multinode')) ? 'multi-node' : 'single-node',
});

/** The configs whose script one of these files would be, for some scenario and speculation. */
export function keysWithScriptAmong(files: string[], masters: Masters, settings: Settings): string[] {
  const scripts = new Set(files.filter(fitsTemplates(Object.values(settings.paths.scripts).flat())));
  return (scripts.size > 0 ? masters.keys : []).filter((key) => {
    const common = quickKind(masters, key);
    const kinds = SCENARIOS.flatMap((scenario) =>
      (['none', 'mtp'] as const).map((speculation) => ({ ...common, scenario, 'spec-decoding': speculation })),
    );
    return kinds.some((kind) => scriptCandidates(kind, settings).some((file) => scripts.has(file)));
  });
}

export const isShellScript = (file: string): boolean => /\.(sh|bash|slurm|sbatch)$/.test(file);
