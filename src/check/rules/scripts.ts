import { finding, wholeFile, type Diagnostic } from '../../core/diagnostic.ts';
import { decode } from '../../core/encoding.ts';
import type { Change } from '../../plan/change.ts';
import { changedPaths, inputsOf, launchKinds } from '../../plan/inputs/project.ts';
import type { Shell } from '../../ports/shell.ts';
import { entriesOf } from '../../project/configs/entries.ts';
import type { Project } from '../../project/project.ts';
import { isShellScript, kindOfEntry } from '../../project/scripts.ts';
import { YAML_LIMITS } from '../../yaml/limits.ts';
import { SourceText } from '../../yaml/source.ts';
import { residueInScript } from './residue.ts';
import { serveCommands } from '../../project/configs/serve.ts';

/** The configs whose own files are looked at, and those whose shared files are. */
interface Users {
  own: string[];
  shared: string[];
}

/** From the repository root. */
function filesInUse(users: Users, project: Project): Set<string> {
  const inputs = inputsOf(project);
  const own = users.own
    .flatMap((key) => project.masters.config(key).value ?? [])
    .flatMap(({ key, config }) =>
      entriesOf(key, config).map((each) => inputs.own(kindOfEntry(key, config, each), config)),
    );
  const shared = launchKinds(project, users.shared).flatMap(({ kind }) =>
    inputs.revision.runners.groupsOf(kind.runner).map((group) => inputs.shared(kind, group)),
  );
  const all = [...new Set([...own, ...shared])].flat();
  return new Set(all.filter(({ source }) => source === 'file').map(({ name }) => name));
}

/** What would be committed, which in an `autocrlf` clone is not what is on disk. Empty for a file that is too large. */
function textOf({ tree }: Project, file: string): string {
  const bytes = tree.read(file);
  const text = bytes && bytes.length <= YAML_LIMITS.bytes ? decode(bytes) : '';
  return tree.convertsLineEnds?.(file) ? text.replaceAll('\r\n', '\n') : text;
}

function isForBash({ file, text }: SourceText): boolean {
  const [shebang] = /^#!.*/.exec(text) ?? [];
  return shebang === undefined ? isShellScript(file) : /\b(ba)?sh\b/.test(shebang);
}

function syntaxFaults(source: SourceText, shell: Shell): Diagnostic[] {
  const { file, text } = source;
  const { value: fault, error } = shell.parse(text);
  if (error !== undefined) {
    const message = { en: `this script's syntax was not checked: ${error}`, zh: `未能检查此脚本的语法：${error}` };
    return [finding('file/shell-syntax', wholeFile(file), message, { severity: 'notice' })];
  }
  if (!fault) return [];
  const message = {
    en: `bash can't read this script, so its jobs would fail after taking their nodes: ${fault.message}`,
    zh: `bash 无法解析此脚本，任务会在占用节点之后失败：${fault.message}`,
  };
  const hint = text.includes('\r\n')
    ? { en: 'save it with LF line ends', zh: '请以 LF 换行符保存' }
    : { en: `\`bash -n ${file}\` shows the same`, zh: `可用 \`bash -n ${file}\` 复现` };
  // For an unclosed block, bash names the line after the last.
  const upToLine = text.trimEnd().split('\n', fault.line).join('\n');
  return [finding('file/shell-syntax', source.place(source.lineStart(upToLine.length)), message, { hint })];
}

/** The scripts that the change touches, or `all` of them. Nothing in them is run. */
export function checkScriptTexts(users: Users, change: Change, all: boolean, shell: Shell): Diagnostic[] {
  const { base, head } = change;
  const changed = changedPaths(change);
  if (!all && [...changed].every((file) => /\.ya?ml$/.test(file))) return [];
  const files = [...filesInUse(users, head)].filter((file) => all || changed.has(file));
  for (const { tree } of [base, head]) tree.prefetch(files);
  return files.flatMap((file) => {
    const source = new SourceText(file, textOf(head, file));
    const isScript = isForBash(source) || /\.(py|[cm]?js)$/.test(file);
    const residue = isScript ? residueInScript(source, all ? '' : textOf(base, file)) : [];
    return [...(isForBash(source) ? syntaxFaults(source, shell) : []), ...residue];
  });
}

/** The commands in these configs' `serve`. Nothing in them is run. */
export function checkServeCommands(keys: string[], { masters }: Project, shell: Shell): Diagnostic[] {
  const configs = keys.flatMap((key) => masters.config(key).value ?? []);
  return configs.flatMap(({ key, config, document }) =>
    serveCommands(config.serve).flatMap(({ path, text }) => {
      const fault = shell.parse(text).value;
      if (!fault) return [];
      const message = {
        en: `bash can't read this command, so its jobs would fail after taking their nodes: ${fault.message}`,
        zh: `bash 无法解析此命令，任务会在占用节点之后失败：${fault.message}`,
      };
      return finding('file/shell-syntax', document.place([key, ...path]), message, { config: key });
    }),
  );
}
