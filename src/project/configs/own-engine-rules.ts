import { didYouMean } from '../../core/suggest.ts';
import { isTooLong } from '../variables.ts';
import { entrySettings, type LocatedEntry } from './entries.ts';
import type { Config } from './master.schema.ts';
import { asVariable, axesOf } from './params.ts';
import { serveCommands } from './serve.ts';
import { tooLong, violation, type Violation } from './violation.ts';

const PARAM_NAME = /^[A-Za-z][\w.-]{0,99}$/;
/** Not in a form that allows for an absent variable, such as `${PARAM_X:-1}`. */
const NEEDED_PARAM = /(?<!\\)\$(?:(PARAM_\w+)|\{(PARAM_\w+)\})/g;

export function* paramRules(key: string, config: Config, located: LocatedEntry): Generator<Violation> {
  const names = new Map<string, string>();
  for (const [name, values] of axesOf(config, located)) {
    const path = [...(Object.hasOwn(located.entry.params ?? {}, name) ? located.path : [key]), 'params', name];
    const variable = `PARAM_${asVariable(name)}`;
    const [other, texts] = [names.get(variable), values.map(String)];
    const repeat = texts.findIndex((text, index) => texts.indexOf(text) < index);
    names.set(variable, name);
    if (!PARAM_NAME.test(name)) {
      yield violation(
        path,
        `\`${name}\` can't name a parameter: start with a letter, and use only letters, digits, \`-\`, \`_\` and \`.\``,
        `\`${name}\` 不能用作参数名：必须以字母开头，且只能包含字母、数字、\`-\`、\`_\` 和 \`.\``,
      );
    } else if (other !== undefined) {
      yield violation(
        path,
        `\`${name}\` and \`${other}\` would both be \`${variable}\`; use one spelling`,
        `\`${name}\` 和 \`${other}\` 都对应 \`${variable}\`；请统一写法`,
      );
    } else if (repeat >= 0) {
      yield violation(
        [...path, repeat],
        `\`${texts[repeat]}\` is listed twice, and would be measured twice`,
        `\`${texts[repeat]}\` 重复列出，会被测量两次`,
      );
    } else if (texts.some((text) => isTooLong(variable, text))) {
      yield tooLong(path);
    }
  }
  for (const { name, path } of names.size > 0 ? entrySettings(located) : []) {
    if (!names.has(name)) continue;
    yield violation(
      path,
      `this would replace the parameter \`${names.get(name)}\`, so results would state a value that did not run`,
      `此设置会覆盖参数 \`${names.get(name)}\`，结果中记录的值将与实际运行的不符`,
    );
  }
}

export function* serveRules(key: string, config: Config, located: LocatedEntry): Generator<Violation> {
  if (!config.serve) return;
  if (config.multinode || located.scenario !== 'fixed-seq-len' || located.entry['srt-recipe'] !== undefined) {
    yield violation(
      [key, 'serve'],
      '`serve` runs only single-node `fixed-seq-len` entries without a recipe; others need a launcher',
      '`serve` 只能运行不带配方的单节点 `fixed-seq-len` 条目；其他条目需要启动器',
    );
    return;
  }
  const known = [
    ...axesOf(config, located).map(([name]) => `PARAM_${asVariable(name)}`),
    ...entrySettings(located).map(({ name }) => name),
  ];
  for (const { path, text } of serveCommands(config.serve)) {
    for (const [, bare, braced] of text.matchAll(NEEDED_PARAM)) {
      const name = bare ?? braced ?? '';
      // The command may set it, or use it only where it is set.
      if (known.includes(name) || new RegExp(`\\b${name}(=|:?[-+])`).test(text)) continue;
      const { en, zh } = didYouMean(name, known) ?? { en: 'add it to `params`', zh: '请在 `params` 中添加' };
      yield violation(
        [key, ...path],
        `this uses \`$${name}\`, which would be empty for an entry without that parameter; ${en}`,
        `此处使用了 \`$${name}\`，但部分条目未定义该参数，其值将为空；${zh}`,
      );
    }
  }
}
