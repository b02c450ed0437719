import { THRESHOLD_NAMES } from '#schemas/project/settings/results.schema.ts';
import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { suggestion } from '../../core/suggest.ts';
import type { ConfigSubject } from './rule.ts';

export function* checkThresholdNames({ key, config, document, project }: ConfigSubject): Generator<Diagnostic> {
  const known = [...THRESHOLD_NAMES, ...Object.keys(project.settings.baseline.metrics)];
  for (const [level, limits] of Object.entries(config.thresholds ?? {})) {
    for (const name of Object.keys(limits).filter((written) => !known.includes(written))) {
      const message = {
        en: `there is no threshold or metric \`${name}\`, so this would have no effect`,
        zh: `没有名为 \`${name}\` 的阈值或指标，此设置不会生效`,
      };
      const hint = suggestion(name, known);
      yield finding('config/threshold', document.place([key, 'thresholds', level, name]), message, { hint });
    }
  }
}
