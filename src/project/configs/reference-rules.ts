import type { Path } from '../../yaml/nodes.ts';
import { entrySettings, writtenRoles, type LocatedEntry } from './entries.ts';
import type { Config, Entry, MultiNodeEntry } from './master.schema.ts';
import { violation, type Violation } from './violation.ts';

export const REFERENCE_FIELDS = ['srt-recipe', 'eval-srt-recipe'] as const;
export const RECIPE_VARIABLES = ['CONFIG_FILE', 'EVAL_CONFIG_FILE'];
const SELECTOR = /^(base|override_[^\s:[\]*?]+|zip_override_[^\s:[\]*?]+\[(0|[1-9]\d*)\])$/;

/** The `srt-recipe` and `eval-srt-recipe` of an entry, as written. */
export const writtenReferences = (entry: Entry): [field: (typeof REFERENCE_FIELDS)[number], written: string][] =>
  REFERENCE_FIELDS.flatMap((field) => {
    const written = (entry as MultiNodeEntry)[field];
    return written === undefined ? [] : [[field, written]];
  });

const isNormalPath = (text: string): boolean =>
  !/[:\\]/.test(text) && text.split('/').every((part) => !['', '.', '..'].includes(part));

const notNormal = (path: Path, text: string): Violation =>
  violation(
    path,
    `\`${text}\` must be a relative path in its shortest form, without \`..\`, \`./\`, \`\\\`, \`:\` or a final \`/\``,
    `\`${text}\` 必须是最简形式的相对路径，不能含有 \`..\`、\`./\`、\`\\\`、\`:\`，也不能以 \`/\` 结尾`,
  );

/** What InferenceX asks of the entries of a config with `srt-recipe-dir`. */
function* fragmentEntryRules({ entry, path }: LocatedEntry): Generator<Violation> {
  if (entry['srt-recipe'] === undefined) {
    yield violation(
      path,
      '`srt-recipe` is required here, since the config has `srt-recipe-dir`',
      '配置写有 `srt-recipe-dir`，因此这里必须有 `srt-recipe`',
    );
  }
  for (const [field, written] of writtenReferences(entry)) {
    const { file, selector } = splitReference(written);
    if (!isNormalPath(file)) yield notNormal([...path, field], file);
    if (selector === undefined || SELECTOR.test(selector)) continue;
    yield violation(
      [...path, field],
      `the selector \`${selector}\` must be \`base\`, \`override_<name>\` or \`zip_override_<name>[<index>]\``,
      `选择器 \`${selector}\` 必须是 \`base\`、\`override_<name>\` 或 \`zip_override_<name>[<index>]\``,
    );
  }
  const list = entry['conc-list'] ?? [];
  const repeat = list.findIndex((conc, index) => list.indexOf(conc) < index);
  if (repeat >= 0) {
    yield violation(
      [...path, 'conc-list', repeat],
      `concurrency ${list[repeat]} is listed twice, which the launcher refuses`,
      `并发 ${list[repeat]} 重复列出，启动器会拒绝运行`,
    );
  }
  const [mixed] = writtenRoles(entry).find(([, role]) => role.hardware !== undefined) ?? [];
  if (mixed !== undefined && 'kv-offloading' in entry && entry['kv-offloading'] === 'dram') {
    yield violation(
      [...path, mixed, 'hardware'],
      "`hardware` can't go with `kv-offloading: dram`, whose memory is worked out from the runner's cluster",
      '`hardware` 不能与 `kv-offloading: dram` 同用，卸载内存是按 runner 所在集群计算的',
    );
  }
}

export function* referenceRules(key: string, config: Config, located: LocatedEntry): Generator<Violation> {
  const folder = config['srt-recipe-dir'];
  if (folder === undefined && writtenReferences(located.entry).length === 0) return;
  for (const { name, path } of entrySettings(located).filter(({ name }) => RECIPE_VARIABLES.includes(name))) {
    yield violation(
      path,
      `\`${name}\` can't be used beside \`srt-recipe\` or \`srt-recipe-dir\`; name the recipe in \`srt-recipe\` or \`eval-srt-recipe\``,
      `\`${name}\` 不能与 \`srt-recipe\` 或 \`srt-recipe-dir\` 同用；请在 \`srt-recipe\` 或 \`eval-srt-recipe\` 中指定配方`,
    );
  }
  if (folder === undefined) return;
  if (!isNormalPath(folder)) yield notNormal([key, 'srt-recipe-dir'], folder);
  yield* fragmentEntryRules(located);
}

/** `file[:selector]`. */
export function splitReference(reference: string): { file: string; selector: string | undefined } {
  const colon = reference.indexOf(':');
  return colon < 0
    ? { file: reference, selector: undefined }
    : { file: reference.slice(0, colon), selector: reference.slice(colon + 1) };
}
