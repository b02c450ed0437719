import { multiNodeValidator, singleNodeValidator, type Config } from '#schemas/project/configs/master.schema.ts';
import { cached } from '../../core/collections.ts';
import { distinctFindings, finding, type Diagnostic } from '../../core/diagnostic.ts';
import type { Result } from '../../core/failures.ts';
import type { Validator } from '../../core/schema/validator.ts';
import type { Block } from '../../yaml/blocks.ts';
import type { Document } from '../../yaml/document.ts';
import { childOf, nodeAt, scalarsIn, scalarText, type YamlNode } from '../../yaml/nodes.ts';
import { booleanIn } from '../../yaml/scalars.ts';
import { readAs } from '../../yaml/typed.ts';
import { crossFieldViolations } from './cross-field.ts';

/** A valid config, with the file that defines it. */
export interface NamedConfig {
  key: string;
  config: Config;
  document: Document;
}

/** What `multinode` declares, and what the entries show. With both, a wrong flag is not reported in every entry. */
function looksMultiNode(node: YamlNode | undefined): { declared?: boolean; written?: boolean } {
  const scenarios = childOf(node, 'scenarios');
  const first = scenarios?.kind === 'map' ? [...scenarios.pairs.values()][0]?.value : undefined;
  const entry = nodeAt(first, [0, 'search-space', 0]);
  const hasRoles = ['prefill', 'decode', 'worker'].some((role) => childOf(entry, role));
  return {
    declared: booleanIn(scalarText(childOf(node, 'multinode'))?.trim() ?? ''),
    written: hasRoles === Boolean(childOf(entry, 'tp')) ? undefined : hasRoles,
  };
}

function readConfig(document: Document, key: string): Result<Config> {
  const { declared, written } = looksMultiNode(document.located([key]));
  const validator: Validator<Config> = (written ?? declared) ? multiNodeValidator : singleNodeValidator;
  const read = readAs(document, [key], validator, 'config/schema');
  const faults = [...document.repeatedKeys(key), ...(read.error ?? [])];
  if (declared !== undefined && written !== undefined && declared !== written) {
    const message = written
      ? { en: 'the entries have roles, which need `multinode: true`', zh: '条目中含有角色，需要 `multinode: true`' }
      : { en: '`multinode` is true, but the entries have no roles', zh: '`multinode` 为 true，但条目中没有角色' };
    faults.push(finding('config/schema', document.place([key, 'multinode']), message));
  } else if (read.value) {
    for (const { path, message } of crossFieldViolations(key, read.value)) {
      faults.push(finding('config/schema', document.place(path), message));
    }
  }
  return faults.length > 0 ? { error: distinctFindings(faults) } : read;
}

const QUICK_FIELDS = ['model-prefix', 'precision', 'framework', 'runner', 'multinode'] as const;
const QUICK_LINE = new RegExp(`^ +(${QUICK_FIELDS.join('|')}): +(\\w[\\w.:-]*) *$`, 'gm');

/** The configs of all master files, by key in file order. A config is validated when it is first asked for. */
export class Masters {
  /** Why whole files could not be read. While there are any, `keys` may be incomplete. */
  readonly faults: Diagnostic[] = [];
  private readonly documents = new Map<string, [Document, ...Document[]]>();
  private readonly simpleLines = new Map<string, Map<string | undefined, string | undefined>>();
  private readonly read = new Map<string, Result<NamedConfig>>();

  constructor(files: Result<Document>[]) {
    for (const { value: document, error: faults } of files) {
      if (!document) this.faults.push(...faults);
      else if (document.kind === 'map') {
        for (const key of document.blocks.keys())
          this.documents.set(key, [document, ...(this.documents.get(key) ?? [])]);
      } else {
        const message = document.kind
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
    return [...this.documents.keys()];
  }

  has(key: string): boolean {
    return this.documents.has(key);
  }

  /** The configs that may contain one of these words, found without parsing the others. */
  keysMentioning(...words: string[]): string[] {
    return this.keys.filter((key) => words.some((word) => this.block(key)?.mayMention(word)));
  }

  block(key: string): Block | undefined {
    return this.documentOf(key)?.blocks.get(key);
  }

  /** A config as it was written, valid or not. Undefined also for one with a syntax error, which `config` reports. */
  node(key: string): YamlNode | undefined {
    return this.block(key)?.read().value;
  }

  /** The values of a config that may not be valid, or where it has a syntax error, its lines. */
  textOf(key: string): string {
    const node = this.node(key);
    return node
      ? scalarsIn(node)
          .map(({ text }) => text)
          .join('\n')
      : (this.block(key)?.text ?? '');
  }

  /** A top-level field of a config that may not be valid, as it was typed. */
  fieldText(key: string, field: string): string | undefined {
    return scalarText(childOf(this.node(key), field));
  }

  /** The same for a field that only configs have at their top. One word on a line of its own is read without parsing. */
  quickText(key: string, field: (typeof QUICK_FIELDS)[number]): string {
    const lines = cached(this.simpleLines, key, () => {
      const found = (this.block(key)?.text ?? '').matchAll(QUICK_LINE);
      return new Map(Array.from(found, ([, name, word]) => [name, word]));
    });
    return lines.get(field) ?? this.fieldText(key, field) ?? '';
  }

  /** Whether another revision has this config with the same values. */
  isSameIn(other: Masters, key: string): boolean {
    return this.block(key)?.equals(other.block(key)) ?? !other.has(key);
  }

  documentOf(key: string): Document | undefined {
    return this.documents.get(key)?.[0];
  }

  /** How many files define a config. */
  definitions(key: string): number {
    return this.documents.get(key)?.length ?? 0;
  }

  /** How often a config's key, or a key in it, is written again in its file. */
  repeats(key: string): number {
    return this.documents.get(key)?.[0].repeatedKeys(key).length ?? 0;
  }

  /** For a key from `keys`. */
  config(key: string): Result<NamedConfig> {
    return cached(this.read, key, () => this.validate(key));
  }

  private validate(key: string): Result<NamedConfig> {
    const [document, other] = this.documents.get(key) ?? [];
    if (!document) throw new Error(`there is no config ${key}`);
    if (other) {
      const message = {
        en: `\`${key}\` is also defined in ${other.file}, so it is unclear which would run`,
        zh: `\`${key}\` 在 ${other.file} 中也有定义，无法确定运行哪一个`,
      };
      const details = { config: key, related: [other.place([key])] };
      return { error: [finding('config/duplicate', document.place([key]), message, details)] };
    }
    const { value: config, error } = readConfig(document, key);
    return config ? { value: { key, config, document } } : { error: error.map((fault) => ({ ...fault, config: key })) };
  }
}
