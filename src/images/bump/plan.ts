import { appendEntry } from '../../changelog/edit.ts';
import { groupBy } from '../../core/collections.ts';
import type { Edit } from '../../core/diagnostic.ts';
import { FindingsError, InputError, orThrow } from '../../core/failures.ts';
import { expandAll } from '../../matrix/expand.ts';
import { concurrenciesOf } from '../../matrix/row.ts';
import { changesBeyond, diffChange } from '../../plan/diff/diff.ts';
import { Project } from '../../project/project.ts';
import type { Tree } from '../../project/tree.ts';
import { editedBytes } from '../../yaml/edit.ts';
import { replacementsFor, type BumpTarget, type Replacement } from './edits.ts';
import { assertNoOtherConfigChanges } from './other-configs.ts';

export interface Bump {
  configs: { config: string; from: string; to: string; points: number }[];
  edits: { file: string; line: number; field: string; from: string; to: string }[];
  /** The new bytes, by path from the repository root. The changelog is last. */
  files: Map<string, Uint8Array>;
  /** What a person must still change. */
  notes: string[];
  /** The project as it will be. */
  after: Project;
}

/** The tree with some files replaced. A new file can be read, but is not listed. */
function withFiles(tree: Tree, files: ReadonlyMap<string, Uint8Array>): Tree {
  return {
    list: (folder) => tree.list(folder),
    versioned: () => tree.versioned(),
    read: (file) => files.get(file) ?? tree.read(file),
    stamp: (file) => (files.has(file) ? `bumped ${tree.stamp(file)}` : tree.stamp(file)),
    prefetch: (wanted) => tree.prefetch(wanted),
  };
}

function editedFiles(replacements: Replacement[]): [file: string, bytes: Uint8Array][] {
  const byFile = [...groupBy(replacements, ({ document }) => document.file)];
  const editOf = ({ edit }: Replacement): Edit => edit;
  return byFile.map(([file, group]) => [file, editedBytes(group[0].document, group.map(editOf))]);
}

function changelogWith(project: Project, targets: BumpTarget[]): Uint8Array {
  const old = project.document(project.changelogFile);
  const description = targets.map(({ config, image }) => `Update the image from ${config.image} to ${image}`);
  const entry = {
    'config-keys': targets.map(({ key }) => key),
    description: [...new Set(description)],
    'pr-link': 'XXX',
  };
  return appendEntry(old && orThrow(old), entry);
}

/** Reads the result back as `diff` would, and counts each config's points. */
function verifiedConfigs(before: Project, after: Project, targets: BumpTarget[]): Bump['configs'] {
  const keys = targets.map(({ key }) => key);
  const diff = diffChange({ base: before, head: after, baseCommit: '', headCommit: null }, keys);
  if (diff.faults.length > 0) throw new FindingsError(diff.faults);
  return targets.map(({ key, config, image }) => {
    const found = diff.configs.find((other) => other.config === key);
    // Where another config has the same points, `diff` sees some of them moved and the rest added or removed.
    const beyond = found ? changesBeyond(found.moved > 0 ? { ...found, added: 0, removed: 0 } : found, ['image']) : [];
    if (beyond.length > 0) {
      const fields = beyond.map((field) => `\`${field}\``).join(', ');
      throw new InputError(
        `bumping ${key} would also change ${fields}, through a YAML alias; write that value out first`,
      );
    }
    const points = orThrow(expandAll(after, [key])).flatMap(({ row }) => concurrenciesOf(row)).length;
    return { config: key, from: config.image, to: image, points };
  });
}

const patchQuestions = ({ key, config, document, image }: BumpTarget): string[] =>
  (config.patches ?? []).map(({ file, upstream }, index) => {
    const { line } = document.place([key, 'patches', index]);
    return `${document.file}:${line}: is the patch \`${file}\` still needed with \`${image}\`? It backports \`${upstream}\``;
  });

/** Computes the new files, and verifies that only these configs' images change. Writes nothing. */
export function planBump(project: Project, targets: BumpTarget[]): Bump {
  const { replacements, notes } = replacementsFor(project, targets);
  const files = new Map([...editedFiles(replacements), [project.changelogFile, changelogWith(project, targets)]]);
  const after = new Project(withFiles(project.tree, files), project.settings, { other: project.tree });
  const keys = targets.map(({ key }) => key);
  assertNoOtherConfigChanges(keys, project, after, new Set(files.keys()));
  const edits = replacements.map(({ document: { file }, line, field, from, to }) => ({ file, line, field, from, to }));
  return {
    configs: verifiedConfigs(project, after, targets),
    edits,
    files,
    notes: [...notes, ...targets.flatMap(patchQuestions)],
    after,
  };
}
