import { groupBy } from '../../core/collections.ts';
import { finding, type Bilingual, type Diagnostic } from '../../core/diagnostic.ts';
import { decode } from '../../core/encoding.ts';
import { didYouMean } from '../../core/suggest.ts';
import { inputsOf } from '../../plan/inputs/project.ts';
import { entriesOf } from '../../project/configs/entries.ts';
import { isShellScript, kindOfEntry, scriptCandidates } from '../../project/scripts.ts';
import type { Path } from '../../yaml/nodes.ts';
import type { ConfigSubject } from './rule.ts';

export function* checkNamedFiles({ key, config, document, project }: ConfigSubject): Generator<Diagnostic> {
  const inputs = inputsOf(project);
  const named: [string, Path, boolean][] = [
    ...(config.files ?? []).map((file, at): [string, Path, boolean] => [
      file,
      ['files', at],
      inputs.filesAt(file).length > 0,
    ]),
    ...(config.patches ?? []).map(({ file }, at): [string, Path, boolean] => [
      file,
      ['patches', at, 'file'],
      inputs.file(file).length > 0,
    ]),
  ];
  for (const [file, path] of named.filter(([, , exists]) => !exists)) {
    const message = {
      en: `${file} does not exist, so the job would fail or would run without it`,
      zh: `${file} 不存在，任务会失败，或在缺少它的情况下运行`,
    };
    const hint = didYouMean(file, inputs.projectFiles);
    yield finding('file/missing', document.place([key, ...path]), message, { hint, subject: file });
  }
}

function noScript(candidates: string[]): Bilingual {
  return {
    en: `this config has no script, so its jobs would fail after taking their nodes: there is no ${candidates.join(' and no ')}`,
    zh: `此配置没有对应的脚本，任务会在占用节点之后失败：找不到 ${candidates.join(' 或 ')}`,
  };
}

export function* checkMissingScripts({ key, config, document, project, base }: ConfigSubject): Generator<Diagnostic> {
  const { settings } = project;
  const templates = settings.paths.scripts[config.multinode ? 'multi-node' : 'single-node'];
  if (
    config.serve ||
    templates.length === 0 ||
    ![project, base].some((each) => inputsOf(each).hasFileFitting(templates))
  )
    return;
  const entries = entriesOf(key, config).map((located) => ({ located, kind: kindOfEntry(key, config, located) }));
  for (const [subject, [{ located, kind }]] of groupBy(entries, (each) =>
    scriptCandidates(each.kind, settings).join(),
  )) {
    if (inputsOf(project).script(kind)) continue;
    yield finding('file/missing', document.place(located.path), noScript(scriptCandidates(kind, settings)), {
      subject,
    });
  }
}

const withoutDashes = (text: string): string => text.toLowerCase().replace(/[-_]/g, '');

/** A script picks what to do by the backend's name, so one that lacks the name measures something else or stops. */
export function* checkBackends({ key, config, document, project }: ConfigSubject): Generator<Diagnostic> {
  const inputs = inputsOf(project);
  const offloading = entriesOf(key, config).flatMap((located) => {
    const name = 'kv-offload-backend' in located.entry ? located.entry['kv-offload-backend']?.name : undefined;
    const own = name === undefined ? [] : inputs.own(kindOfEntry(key, config, located), config);
    const script = own.find((input) => isShellScript(input.name));
    return name !== undefined && script ? { located, name, own, script } : [];
  });
  for (const [subject, [{ located, name, own, script }]] of groupBy(
    offloading,
    (each) => `${each.name} ${each.script.name}`,
  )) {
    const texts = own.map((input) => decode(project.tree.read(input.name) ?? new Uint8Array()));
    if (texts.some((text) => withoutDashes(text).includes(withoutDashes(name)))) continue;
    const message = {
      en: `${script.name} never mentions \`${name}\`, so it may stop, or measure without that backend`,
      zh: `${script.name} 中没有出现 \`${name}\`，脚本可能中止，或在未启用该后端的情况下测量`,
    };
    yield finding('file/backend', document.place([...located.path, 'kv-offload-backend']), message, { subject });
  }
}
