import { VIDEO } from '#schemas/project/configs/master.schema.ts';
import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { hasVideo, isVideoOnly, VIDEO_CANNOT_RUN } from '../../project/configs/video.ts';
import type { ConfigSubject } from './rule.ts';

/** Configs that are valid, but that sweepgate or the site's launcher can't run. */
export function* checkRunnable(subject: ConfigSubject): Generator<Diagnostic> {
  const { key, config, document, project } = subject;
  if (hasVideo(config)) {
    const message = {
      en: `${VIDEO_CANNOT_RUN.en}, so its points and recipes were not checked`,
      zh: `${VIDEO_CANNOT_RUN.zh}，因此未检查其测点和配方`,
    };
    yield finding('config/schema', document.place([key, 'scenarios', VIDEO]), message, { severity: 'notice' });
  }
  const { 'fragments-only': isRequired, 'foreign-frameworks': foreign } = project.settings.recipes;
  if (
    !isRequired ||
    config['srt-recipe-dir'] !== undefined ||
    foreign.includes(config.framework) ||
    isVideoOnly(subject)
  )
    return;
  const message = {
    en: '`srt-recipe-dir` is required here, since the launcher runs only fragments',
    zh: '启动器只运行配方片段，因此这里必须有 `srt-recipe-dir`',
  };
  const hint = { en: 'the setting `recipes.fragments-only` says so', zh: '这是设置 `recipes.fragments-only` 的要求' };
  yield finding('config/schema', document.place([key]), message, { hint, subject: 'srt-recipe-dir' });
}
