// What the commands decide, for files in memory. Unit tests reach whole features through here, without git or a process.
import { systemClock } from '../../src/adapters/host/clock.ts';
import { bash } from '../../src/adapters/host/shell.ts';
import { checkChange } from '../../src/check/check-change.ts';
import { finalizeDiagnostics } from '../../src/check/finalize.ts';
import { configRulesOf } from '../../src/check/rules/table.ts';
import { orThrow } from '../../src/core/failures.ts';
import { selectRows } from '../../src/matrix/select.ts';
import { planChange, planRows } from '../../src/plan/build.ts';
import { policyOf } from '../../src/plan/policy.ts';
import { Project } from '../../src/project/project.ts';
import { readSettings } from '../../src/project/settings/read.ts';
import { CHANGELOG, memoryTree, SMALL_PROJECT, toYaml } from './projects.ts';

function projectOf(files) {
  const tree = memoryTree(files);
  return new Project(tree, orThrow(readSettings(tree)));
}

const TOOLS = { shell: bash, clock: systemClock, rules: await configRulesOf(projectOf({})) };

/** The rows of `matrix full-sweep` on exactly these files. */
export const rowsOfFiles = (files, selection = {}) =>
  selectRows(projectOf(files), selection).rows.map(({ row }) => row);

/** The findings of `check --all` on exactly these files. */
export function findingsOfFiles(files) {
  const project = projectOf(files);
  const change = { base: project, head: project, baseCommit: 'a'.repeat(40), headCommit: null };
  return finalizeDiagnostics(checkChange(change, { all: true }, TOOLS).diagnostics, project.settings);
}

/** The rows of `matrix full-sweep` on the small project with these files replaced. */
export const matrixRows = (files, selection = {}) => rowsOfFiles({ ...SMALL_PROJECT, ...files }, selection);

/** The plan of `plan --matrix full-sweep` on exactly these files. */
export function fullSweepPlan(files) {
  const project = projectOf(files);
  return planRows(selectRows(project, {}).rows, project, policyOf([], project.settings), null);
}

/** A change to the small project: `base` replaces files in both revisions, and `head` in the second, which adds `entries`. */
function changeOf({ base = {}, head = {}, entries }) {
  const before = { ...SMALL_PROJECT, ...base };
  const added = toYaml(entries.map((entry) => ({ ...entry, description: ['Retune.'], 'pr-link': 'XXX' })));
  const after = { ...before, ...head, [CHANGELOG]: `${before[CHANGELOG]}\n${added}` };
  return { base: projectOf(before), head: projectOf(after), baseCommit: 'a'.repeat(40), headCommit: null };
}

export function planOfChange(revisions, labels = []) {
  const change = changeOf(revisions);
  return planChange(change, policyOf(labels, change.head.settings));
}

/** What `check` finds, each as `severity rule`. */
export function findingsOfChange(revisions) {
  const change = changeOf(revisions);
  const diagnostics = finalizeDiagnostics(checkChange(change, {}, TOOLS).diagnostics, change.head.settings);
  return diagnostics.map(({ severity, rule }) => `${severity} ${rule}`);
}
