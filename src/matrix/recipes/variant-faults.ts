import { groupBy } from '../../core/collections.ts';
import { distinctFindings, finding, type Bilingual, type Diagnostic } from '../../core/diagnostic.ts';
import { joinTexts } from '../../core/wording.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import type { Recipes } from '../../project/recipes/recipes.ts';
import type { SingleNodeRow } from '../row.schema.ts';
import { isMultiNode, type SourcedRow } from '../row.ts';
import { matchingVariants, mismatches, wrongLabels, type Mismatch } from './match.ts';
import { resolveRow } from './point-recipe.ts';

const MOST_NAMED = 4;

const concurrencyNames = (rows: SingleNodeRow[]): string => [...new Set(rows.map(({ conc }) => conc))].join(', ');

function difference({ name, inRecipe, inPoint }: Mismatch): Bilingual {
  return {
    en: `\`${name}\` is ${inRecipe === undefined ? 'not set' : `\`${inRecipe}\``} there, and \`${inPoint}\` for the point`,
    zh: `\`${name}\` 在配方中${inRecipe === undefined ? '未设置' : `是 \`${inRecipe}\``}，而测点需要 \`${inPoint}\``,
  };
}

type Fault = Pick<Diagnostic, 'message' | 'hint' | 'related'>;

function noMatch(all: [Recipe, ...Recipe[]], rows: [SingleNodeRow, ...SingleNodeRow[]]): Fault {
  const compared = all.map((recipe) => ({ recipe, wrong: mismatches(recipe, rows[0]) }));
  const { recipe, wrong } = compared.reduce((best, next) => (next.wrong.length < best.wrong.length ? next : best));
  const { file } = recipe.document;
  const name = recipe.origin.selector ?? file;
  const differences = joinTexts(wrong.slice(0, MOST_NAMED).map(difference));
  return {
    message: {
      en: `no variant of ${file} matches this entry at concurrency ${concurrencyNames(rows)}, so the launcher would refuse the job`,
      zh: `${file} 中没有与此条目（并发 ${concurrencyNames(rows)}）匹配的变体，启动器会拒绝该任务`,
    },
    hint: { en: `the nearest is \`${name}\`: ${differences.en}`, zh: `最接近的是 \`${name}\`：${differences.zh}` },
    related: wrong.slice(0, MOST_NAMED).map(({ keys }) => recipe.place(...keys)),
  };
}

function severalMatch(matching: Recipe[], rows: SingleNodeRow[]): Fault {
  const shown = matching.slice(0, MOST_NAMED);
  const names = shown.map(({ origin }) => `\`${origin.selector}\``);
  return {
    message: {
      en: `${matching.length} variants match this entry at concurrency ${concurrencyNames(rows)}, such as ${names.join(' and ')}, so the launcher would refuse the job`,
      zh: `有 ${matching.length} 个变体与此条目（并发 ${concurrencyNames(rows)}）匹配，如 ${names.join('、')}，启动器会拒绝该任务`,
    },
    hint: {
      en: 'give each variant its own `CONC` or `KV_OFFLOADING` in `benchmark.env`, or name one with a selector',
      zh: '请在各变体的 `benchmark.env` 中写明各自的 `CONC` 或 `KV_OFFLOADING`，或用选择器指定一个',
    },
    related: shown.map((recipe) => recipe.place()),
  };
}

function mislabelled(recipe: Recipe, wrong: Mismatch): Fault {
  const { en, zh } = difference(wrong);
  return {
    message: {
      en: `this entry disagrees with its recipe: ${en}; the launcher would refuse the job`,
      zh: `此条目与其配方不一致：${zh}；启动器会拒绝该任务`,
    },
    related: [recipe.place(...wrong.keys)],
  };
}

/** The points of one single-node entry that do not have exactly one variant, or have one with other labels. */
export function variantFaults(group: [SourcedRow, ...SourcedRow[]], recipes: Recipes): Diagnostic[] {
  const { used, resolution } = resolveRow(group[0], recipes) ?? {};
  if (used?.bundleMeans !== 'matching-variant' || resolution?.state !== 'found') return [];
  const rows = group.flatMap(({ row }) =>
    isMultiNode(row) ? [] : { row, matching: matchingVariants(resolution.recipes, row) },
  );
  const faults = [...groupBy(rows, ({ matching }) => Math.min(matching.length, 2))].flatMap(
    ([count, [first, ...others]]) => {
      const points: [SingleNodeRow, ...SingleNodeRow[]] = [first.row, ...others.map(({ row }) => row)];
      if (count !== 1) return count === 0 ? noMatch(resolution.recipes, points) : severalMatch(first.matching, points);
      return [first, ...others].flatMap(({ row, matching }) =>
        matching.flatMap((recipe) => wrongLabels(recipe, row).map((wrong) => mislabelled(recipe, wrong))),
      );
    },
  );
  const { key, document } = group[0].config;
  const details = { config: key, recipe: used.written };
  return distinctFindings(
    faults.map(({ message, ...more }) =>
      finding('recipe/variant', document.place(used.path), message, { ...more, ...details, subject: message.en }),
    ),
  );
}
