import type { Bilingual, Language } from '../../core/diagnostic.ts';
import { joinTexts, pluralize } from '../../core/wording.ts';
import type { DiffReport } from './command.ts';
import { isImageField, type ConfigDiff } from './diff.ts';
import type { SharedChange } from './shared.ts';

const MOST_FIELDS_NAMED = 8;

function fieldNames(fields: string[]): Bilingual {
  if (fields.includes('image') && fields.every(isImageField)) {
    return fields.length === 1
      ? { en: 'only `image`', zh: '仅 `image`' }
      : { en: "only `image` and the recipes' record of it", zh: '仅 `image` 及配方中对应的镜像信息' };
  }
  const named = fields.slice(0, MOST_FIELDS_NAMED).map((field) => `\`${field}\``);
  const more = fields.length - named.length;
  return {
    en: named.join(', ') + (more > 0 ? ` and ${more} more` : ''),
    zh: named.join('、') + (more > 0 ? ` 等 ${fields.length} 个字段` : ''),
  };
}

/** What happened to one config's points, in a phrase whose backticks mark code. */
export function diffPhrase({ added, removed, changed, unchanged, moved, fields }: ConfigDiff): Bilingual {
  const names = fieldNames(fields);
  const parts = [
    changed > 0 && {
      en: `${pluralize(changed, 'point')} changed (${names.en})`,
      zh: `${changed} 个测点有变更（${names.zh}）`,
    },
    added > 0 && { en: `${pluralize(added, 'point')} added`, zh: `新增 ${added} 个测点` },
    removed > 0 && { en: `${pluralize(removed, 'point')} removed`, zh: `删除 ${removed} 个测点` },
    moved > 0 && { en: `${pluralize(moved, 'point')} moved between configs`, zh: `${moved} 个测点在配置间移动` },
    unchanged > 0 && { en: `${unchanged} unchanged`, zh: `${unchanged} 个不变` },
  ];
  return joinTexts(parts, ', ', '，');
}

export const sharedPhrase = ({ points, configs }: Omit<SharedChange, 'input'>): Bilingual => ({
  en: `shared by ${pluralize(points, 'point')} of ${pluralize(configs.length, 'config')}`,
  zh: `由 ${configs.length} 个配置的 ${points} 个测点共用`,
});

export function diffText({ configs, shared }: DiffReport, language: Language): string {
  const lines = [
    ...configs.map((diff) => `${diff.config}: ${diffPhrase(diff)[language]}`),
    ...shared.map((change) => {
      const { en, zh } = sharedPhrase(change);
      return { en: `${change.name} changed, and is ${en}`, zh: `${change.name} 有改动，${zh}` }[language];
    }),
  ];
  return lines.join('\n') || { en: 'No point changed.', zh: '测点没有变化。' }[language];
}
