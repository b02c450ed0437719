import path from 'node:path';
import { matchesPattern, matchesSequence } from '../core/wildcards.ts';
import type { LocatedEntry } from './configs/entries.ts';
import type { Config, Entry, Scenario } from './configs/master.schema.ts';
import type { Scope } from './settings/environment.ts';
import type { Settings } from './settings/settings.schema.ts';

/** What decides a point's script and its launcher. */
export interface PointKind extends Pick<Config, 'model-prefix' | 'precision' | 'framework' | 'runner'> {
  key: string;
  scope: Scope;
  scenario: Scenario;
  work: 'fixed' | 'agentic' | 'eval';
  'spec-decoding': Entry['spec-decoding'];
}

export const SCRIPT_PLACEHOLDERS: Record<string, (kind: PointKind) => string> = {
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
  ...config,
  key,
  scope: config.multinode ? 'multi-node' : 'single-node',
  scenario,
  work: scenario === 'agentic-coding' ? 'agentic' : 'fixed',
  'spec-decoding': entry['spec-decoding'],
});

/** Where a point's script may be, from the project root. The first that exists counts. */
export const scriptCandidates = (kind: PointKind, { paths }: Settings): string[] =>
  paths.scripts[kind.scope].map((template) =>
    path.posix.normalize(template.replace(PLACEHOLDER, (_, name: string) => SCRIPT_PLACEHOLDERS[name]?.(kind) ?? '')),
  );

/** Whether some values of a template's placeholders would give this path. */
export function fitsTemplate(template: string, file: string): boolean {
  const steps = path.posix.normalize(template).replace(PLACEHOLDER, '*').split('/');
  return matchesSequence(steps, file.split('/'), '', matchesPattern);
}

export const isShellScript = (file: string): boolean => /\.(sh|bash|slurm|sbatch)$/.test(file);
