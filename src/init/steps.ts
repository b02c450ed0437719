import { STATUS_NAMES } from '../core/names.ts';
import { ownValue } from '../core/values.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import { nodeAt } from '../yaml/nodes.ts';
import { secretsIn, type InstalledFile } from './installation.ts';

/** The workflows' secrets that only some projects have a use for. */
const OPTIONAL_SECRETS: Record<string, (settings: Settings) => boolean> = {
  SWEEPGATE_APP_PRIVATE_KEY: ({ refresh }) => refresh.configs.length > 0,
  SWEEPGATE_REFRESH_TOKEN: ({ refresh }) => refresh.configs.length > 0,
  SWEEPGATE_INGEST_TOKEN: ({ ingest }) => ingest.repository !== undefined,
  SWEEPGATE_TELEMETRY_TOKEN: ({ capacity }) => capacity.telemetry !== undefined,
};

function labelsInUse({ masters, settings: { labels, evals } }: Project): string[] {
  const hasAgentic = masters.keys.some((key) => nodeAt(masters.node(key), ['scenarios', 'agentic-coding']));
  const modifiers = Object.entries(labels.modifiers).filter(([, effect]) => {
    if (effect['agentic-duration'] !== undefined) return hasAgentic;
    return evals.enabled || !(effect['all-evals'] || effect['evals-only'] || effect['evals-last']);
  });
  return [...Object.keys(labels.primary), ...modifiers.map(([name]) => name)];
}

function secretsInUse(settings: Settings, workflows: InstalledFile[]): string[] {
  const isUsed = (name: string): boolean =>
    settings.preset !== 'default' || (ownValue(OPTIONAL_SECRETS, name)?.(settings) ?? true);
  return secretsIn(workflows).filter(isUsed);
}

export const firstSweepSteps = (master: string): string[] => [
  `Describe your engine in ${master}, and check the cluster in runners.yaml beside it.`,
  'Try it: `sweepgate plan --matrix full-sweep --output plan.json`, `sweepgate run --plan plan.json`, and ' +
    '`sweepgate compare --plan plan.json --baseline none`. The other steps are for GitHub.',
];

export function gitHubSteps(project: Project, workflows: InstalledFile[], branch: string): string[] {
  return [
    `Commit these files to ${branch}. That is where the workflows read their settings.`,
    `Create the labels: ${labelsInUse(project).join(', ')}.`,
    `Make ${STATUS_NAMES.check} a required status of ${branch}, and ${STATUS_NAMES.signOff} too if owners must sign off.`,
    `Add the secrets that you need: ${secretsInUse(project.settings, workflows).join(', ')}. ` +
      "If a secret is already in the runners' own environment, set `secret-names: { NAME: '' }` and run `init --force`, or jobs get it empty.",
    'Register self-hosted runners with the labels in runners.yaml, in a folder that the compute nodes mount.',
    "Under Settings > Actions > General, require approval for all outside contributors' runs: a pull request can " +
      "change the workflows that it runs. Members of your organisation are exempt from that approval. `/sweep` gives a commit the runner's account and its named secrets, so read the commit first.",
  ];
}
