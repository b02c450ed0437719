import { distinct, finding, type Attempt, type Diagnostic } from '../../core/diagnostic.ts';
import type { Document } from '../../yaml/document.ts';
import { childOf, mayMention, nodeAt, type YamlNode } from '../../yaml/nodes.ts';
import { booleanIn } from '../../yaml/scalars.ts';
import { readAs } from '../../yaml/typed.ts';
import { crossFieldBreaches } from './cross-field.ts';
import { multiNodeShape, singleNodeShape, type Config } from './master.schema.ts';

/** A valid config, with the file that it stands in. */
export interface NamedConfig {
  key: string;
  config: Config;
  document: Document;
}

/** Goes by the entries where `multinode` is unusable, so that one mistake in it is not reported in every entry. */
function looksMultiNode(node: YamlNode | undefined): { declared?: boolean; written?: boolean } {
  const flag = childOf(node, 'multinode');
  const scenarios = childOf(node, 'scenarios');
  const first = scenarios?.kind === 'map' ? [...scenarios.pairs.values()][0]?.value : undefined;
  const entry = nodeAt(first, [0, 'search-space', 0]);
  const hasRoles = ['prefill', 'decode', 'worker'].some((role) => childOf(entry, role));
  return {
    declared: flag?.kind === 'scalar' ? booleanIn(flag.text.trim()) : undefined,
    written: hasRoles === Boolean(childOf(entry, 'tp')) ? undefined : hasRoles,
  };
}

function readConfig(document: Document, key: string): Attempt<Config> {
  const { declared, written } = looksMultiNode(childOf(document.root, key));
  const read: Attempt<Config> =
    (written ?? declared)
      ? readAs(document, [key], multiNodeShape, 'config/schema')
      : readAs(document, [key], singleNodeShape, 'config/schema');
  const faults = [...document.repeatedKeys(key), ...(read.faults ?? [])];
  if (declared !== undefined && written !== undefined && declared !== written) {
    const message = written
      ? { en: 'the entries have roles, which need `multinode: true`', zh: '条目中含有角色，需要 `multinode: true`' }
      : { en: '`multinode` is true, but the entries have no roles', zh: '`multinode` 为 true，但条目中没有角色' };
    faults.push(finding('config/schema', document.place([key, 'multinode']), message));
  } else if (read.value) {
    for (const { path, message } of crossFieldBreaches(key, read.value)) {
      faults.push(finding('config/schema', document.place(path), message));
    }
  }
  return faults.length > 0 ? { faults: distinct(faults) } : read;
}

/** The configs of all master files, by key in file order. A config is validated when it is first asked for. */
export class Masters {
  /** Why whole files could not be read. While there are any, `keys` may be incomplete. */
  readonly faults: Diagnostic[] = [];
  private readonly homes = new Map<string, [Document, ...Document[]]>();
  private readonly read = new Map<string, Attempt<NamedConfig>>();

  constructor(files: Attempt<Document>[]) {
    for (const { value: document, faults } of files) {
      if (!document) this.faults.push(...faults);
      else if (document.root?.kind === 'map') {
        for (const key of document.root.pairs.keys()) this.homes.set(key, [document, ...(this.homes.get(key) ?? [])]);
      } else {
        const message = document.root
          ? { en: 'a master file must map config keys to configs', zh: '主配置文件必须是从配置键到配置的映射' }
          : {
              en: 'this master file is empty; add a config or delete the file',
              zh: '此主配置文件为空；请添加配置或删除该文件',
            };
        this.faults.push(finding('config/schema', document.place([]), message));
      }
    }
  }

  get keys(): string[] {
    return [...this.homes.keys()];
  }

  has(key: string): boolean {
    return this.homes.has(key);
  }

  /** The configs that may hold one of these words, found without parsing the others. */
  keysMentioning(...words: string[]): string[] {
    return this.keys.filter((key) => words.some((word) => mayMention(this.node(key), word)));
  }

  /** A config as it was written, valid or not. */
  node(key: string): YamlNode | undefined {
    return childOf(this.homes.get(key)?.[0].root, key);
  }

  documentOf(key: string): Document | undefined {
    return this.homes.get(key)?.[0];
  }

  /** In how many files a config stands. */
  definitions(key: string): number {
    return this.homes.get(key)?.length ?? 0;
  }

  /** How often a config's key, or a key in it, is written again in its file. */
  repeats(key: string): number {
    return this.homes.get(key)?.[0].repeatedKeys(key).length ?? 0;
  }

  /** For a key from `keys`. */
  config(key: string): Attempt<NamedConfig> {
    const known = this.read.get(key) ?? this.validate(key);
    this.read.set(key, known);
    return known;
  }

  private validate(key: string): Attempt<NamedConfig> {
    const [document, other] = this.homes.get(key) ?? [];
    if (!document) throw new Error(`there is no config ${key}`);
    if (other) {
      const message = {
        en: `\`${key}\` is also defined in ${other.file}, so it is unclear which would run`,
        zh: `\`${key}\` 在 ${other.file} 中也有定义，无法确定运行哪一个`,
      };
      return {
        faults: [
          finding('config/duplicate', document.place([key]), message, { config: key, related: [other.place([key])] }),
        ],
      };
    }
    const { value: config, faults } = readConfig(document, key);
    return config
      ? { value: { key, config, document } }
      : { faults: faults.map((fault) => ({ ...fault, config: key })) };
  }
}
