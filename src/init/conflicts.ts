import { STATUS_NAMES, WORKFLOW_FOLDER } from '../core/names.ts';
import { isMap, valueAt, type Value } from '../core/values.ts';
import { hasLabel } from '../plan/policy.ts';
import type { Settings } from '../project/settings/settings.schema.ts';
import type { Tree } from '../project/tree.ts';
import { readYaml } from '../yaml/document.ts';
import type { InstalledFile } from './installation.ts';
const PULL_REQUEST_EVENTS = ['pull_request', 'pull_request_target'];

/** Every text in a workflow, as `key: text`. */
function linesOf(value: Value | undefined, key = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => linesOf(item, key));
  if (isMap(value)) return Object.entries(value).flatMap(([inner, item]) => linesOf(item, inner));
  return typeof value === 'string' ? [`${key}: ${value}`] : [];
}

/** Our labels that the workflow uses. Text in a prompt or a message counts only if it runs on `labeled`. */
function labelsActedOn(workflow: Value, { labels }: Settings): string[] {
  const on = valueAt(workflow, 'on');
  const events = isMap(on) ? Object.keys(on) : [on].flat();
  if (!PULL_REQUEST_EVENTS.some((event) => events.includes(event))) return [];
  const runsOnLabeled = PULL_REQUEST_EVENTS.some((event) => [valueAt(on, event, 'types')].flat().includes('labeled'));
  const deciding = linesOf(workflow).filter(
    (line) => runsOnLabeled || line.startsWith('if: ') || /\blabels\.\*\.name\b/.test(line),
  );
  const text = deciding.join('\n');
  const words = [...text.split(/[^\w-]+/), ...text.split(/['"]/)];
  return Object.keys(labels.primary).filter((label) => hasLabel(words, label));
}

/** A job reports under its name, and a step can post a status with any `context`. */
function statusesPosted(workflow: Value): string[] {
  const jobs = valueAt(workflow, 'jobs');
  const names = Object.entries(isMap(jobs) ? jobs : {}).map(([id, job]) => valueAt(job, 'name') ?? id);
  const text = linesOf(workflow).join('\n');
  const posts = (status: string): boolean =>
    new RegExp(`context['"]?\\s*[:=]\\s*['"]?${status}(?![\\w-])`, 'i').test(text);
  return Object.values(STATUS_NAMES).filter((status) => names.includes(status) || posts(status));
}

/** The workflows that would duplicate our work. Those in `ours` are expected to post our statuses. */
export function conflictingWorkflows(
  tree: Tree,
  settings: Settings,
  ours: InstalledFile[],
): { file: string; conflict: string }[] {
  return tree.list(WORKFLOW_FOLDER).flatMap((file) => {
    const bytes = /\.ya?ml$/.test(file) ? tree.read(file) : undefined;
    // GitHub runs no workflow that it can't parse.
    const workflow = bytes && readYaml(file, bytes).value;
    if (!workflow) return [];
    const labels = labelsActedOn(workflow, settings);
    const statuses = ours.some((part) => part.file === file) ? [] : statusesPosted(workflow);
    const conflicts = [
      labels.length > 0 &&
        `reacts to ${labels.join(', ')} too; remove it or rename the labels, or a label starts two sweeps`,
      statuses.length > 0 &&
        `posts the status ${statuses.join(' and ')} too; remove it, or each overwrites the other's verdict`,
    ];
    return conflicts.flatMap((conflict) => (conflict ? { file, conflict } : []));
  });
}
