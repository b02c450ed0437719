// Loaded only where the settings have `checks.rules`, since it brings ajv's compiler.
import path from 'node:path';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { groupBy } from '../../core/collections.ts';
import { finding, wholeFile, type Bilingual, type Diagnostic, type Place } from '../../core/diagnostic.ts';
import { FindingsError, messageOf, orThrow } from '../../core/failures.ts';
import { pathOf } from '../../core/schema/validator.ts';
import { isMap, type Value, type ValueMap } from '../../core/values.ts';
import { matchesPattern } from '../../core/wildcards.ts';
import { shortened } from '../../core/wording.ts';
import { filledIn, standalone } from '../../matrix/recipes/fill.ts';
import { fillContextOf } from '../../matrix/recipes/point-recipe.ts';
import { projectRoot, type Project } from '../../project/project.ts';
import { settingsFileOf } from '../../project/settings/read.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { Document, readYaml } from '../../yaml/document.ts';
import type { ConfigRules } from './rule.ts';

type SiteRule = Settings['checks']['rules'][string];

const MOST_FAULTS = 20;

function unusable({ settingsTree: tree }: Project, keys: string[], why: Bilingual): FindingsError {
  const file = settingsFileOf(tree);
  const document = Document.read(file, tree.read(file) ?? new Uint8Array()).value;
  const message = {
    en: `the rule \`${keys[0]}\` can't be used: ${why.en}`,
    zh: `规则 \`${keys[0]}\` 无法使用：${why.zh}`,
  };
  return new FindingsError([
    finding('config/schema', document?.place(['checks', 'rules', ...keys]) ?? wholeFile(file), message),
  ]);
}

function compiled(project: Project, keys: string[], written: ValueMap | string): ValidateFunction {
  const { settingsTree: tree, settings } = project;
  let schema: Value = written;
  if (typeof written === 'string') {
    const file = path.posix.join(projectRoot(tree, settings), written);
    const bytes = tree.read(file);
    if (!bytes) throw unusable(project, keys, { en: `there is no file ${file}`, zh: `文件 ${file} 不存在` });
    schema = orThrow(readYaml(file, bytes));
  }
  if (!isMap(schema)) throw unusable(project, keys, { en: 'its file holds no mapping', zh: '其文件的内容不是映射' });
  // A misspelt keyword would let everything pass. A file may come from a tool, which adds keywords of its own.
  const options = {
    allErrors: true,
    formats: fullFormats,
    strict: false,
    strictSchema: written === schema,
    logger: false,
  } as const;
  const ajv = JSON.stringify(schema.$schema ?? '').includes('draft-07') ? new Ajv(options) : new Ajv2020(options);
  try {
    return ajv.compile(schema);
  } catch (error) {
    throw unusable(project, keys, { en: messageOf(error), zh: messageOf(error) });
  }
}

/** An alternative that fails is not a fault by itself. The keyword above it says that none holds. */
const isOwnFault = ({ keyword, schemaPath }: ErrorObject): boolean =>
  keyword !== 'if' && !/\/(anyOf|oneOf)\/\d+\/|\/contains\//.test(schemaPath);

function keysOf(error: ErrorObject): string[] {
  const params: Partial<Record<'additionalProperty' | 'unevaluatedProperty', string>> = error.params;
  return [pathOf(error), params.additionalProperty ?? params.unevaluatedProperty ?? []].flat();
}

function explained(error: ErrorObject): string {
  const params: { allowedValue?: Value; allowedValues?: Value[] } = error.params;
  const allowed = params.allowedValues ?? params.allowedValue;
  const name = keysOf(error).join('.');
  const text = `${name && `\`${name}\` `}${error.message}${allowed === undefined ? '' : `: \`${JSON.stringify(allowed)}\``}`;
  return shortened(text, 300);
}

function faultsOf(
  id: string,
  rule: SiteRule,
  validate: ValidateFunction,
  value: unknown,
  placeOf: (keys: string[]) => Place,
): Diagnostic[] {
  const errors = validate(value) ? [] : (validate.errors ?? []);
  const own = errors.some(isOwnFault) ? errors.filter(isOwnFault) : errors;
  const { en = "this breaks one of the site's own rules", zh = rule.message ? en : '此处违反了本仓库的自定义规则' } =
    rule.message ?? {};
  return [...groupBy(own, (error) => keysOf(error).join('.')).values()].slice(0, MOST_FAULTS).map((group) => {
    const why = group.map(explained).join('; ');
    const place = placeOf(keysOf(group[0]));
    return {
      rule: `site/${id}`,
      severity: rule.severity,
      place,
      message: { en, zh },
      hint: { en: why, zh: why },
      subject: why,
    };
  });
}

/** Throws the finding for a rule that can't be used. */
export function siteRules(project: Project): ConfigRules {
  const rules: ConfigRules = { config: [], recipe: [] };
  for (const [id, rule] of Object.entries(project.settings.checks.rules)) {
    const [ofConfig, ofRecipe] = (['config', 'recipe'] as const).map((part) => {
      const written = rule[part];
      return written === undefined ? undefined : compiled(project, [id, part], written);
    });
    if (!ofConfig && !ofRecipe)
      throw unusable(project, [id], {
        en: 'it has neither `config` nor `recipe`',
        zh: '它既没有 `config` 也没有 `recipe`',
      });
    const isFor = (key: string): boolean => rule.configs.some((pattern) => matchesPattern(pattern, key));
    rules.config.push(({ key, config, document }) =>
      ofConfig && isFor(key) ? faultsOf(id, rule, ofConfig, config, (keys) => document.place([key, ...keys])) : [],
    );
    rules.recipe.push(({ key, recipe, row, project: revision }) => {
      if (!ofRecipe || !isFor(key)) return [];
      const resolved = standalone(row ? filledIn(recipe, row, fillContextOf(revision)) : recipe);
      return faultsOf(id, rule, ofRecipe, resolved, (keys) => recipe.place(...keys));
    });
  }
  return rules;
}
