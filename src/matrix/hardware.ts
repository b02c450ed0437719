import { finding, type Bilingual, type Diagnostic } from '../core/diagnostic.ts';
import { statesGpus, type LocatedEntry } from '../project/configs/entries.ts';
import type { NamedConfig } from '../project/configs/masters.ts';
import type { Path } from '../yaml/nodes.ts';

export function hardwareFault(
  { key, document }: NamedConfig,
  path: Path,
  message: Bilingual,
  hint?: Bilingual,
): Diagnostic {
  return finding('runner/hardware', document.place(path), message, { config: key, hint });
}

export function factMissing(named: NamedConfig, facts: string[], purpose: Bilingual): Diagnostic {
  const { runner } = named.config;
  const quoted = facts.map((fact) => `\`${fact}\``);
  const message = {
    en: `${purpose.en} can't be worked out without ${quoted.join(' and ')} for \`${runner}\``,
    zh: `\`${runner}\` 缺少 ${quoted.join(' 和 ')}，无法算出${purpose.zh}`,
  };
  const hint = {
    en: 'add the facts to runners.yaml, under `hardware` or `clusters`',
    zh: '请在 runners.yaml 的 `hardware` 或 `clusters` 下补上这些信息',
  };
  return hardwareFault(named, [named.key, 'runner'], message, hint);
}

export function tooWide(named: NamedConfig, located: LocatedEntry, gpus: number, perNode: number): Diagnostic {
  const { runner } = named.config;
  const message = {
    en: `this worker needs ${gpus} GPUs, but a node of \`${runner}\` has ${perNode}, so the job could never start`,
    zh: `此 worker 需要 ${gpus} 张 GPU，而 \`${runner}\` 的节点只有 ${perNode} 张，任务始终无法启动`,
  };
  if (statesGpus(located)) return hardwareFault(named, [...located.path, 'gpus-per-worker'], message);
  const hint = {
    en: 'a worker uses `tp` × `pp` × `pcp-size` GPUs; lower them, or use a multi-node config',
    zh: '每个 worker 使用 `tp` × `pp` × `pcp-size` 张 GPU；请调低，或改用多节点配置',
  };
  return hardwareFault(named, [...located.path, 'tp'], message, hint);
}
