import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import type { NamedConfig } from '../../project/configs/masters.ts';
import { parseImage } from '../../project/image.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';

export function* checkImage(
  { key, config, document }: Pick<NamedConfig, 'key' | 'document'> & { config: { image: string } },
  settings: Settings,
): Generator<Diagnostic> {
  const { value: image, error: problem } = parseImage(config.image);
  if (!image) {
    const message = {
      en: `\`${config.image}\` is not an image reference, so no job could pull it: ${problem.en}`,
      zh: `\`${config.image}\` 不是有效的镜像引用，任何任务都无法拉取：${problem.zh}`,
    };
    const hint = {
      en: 'the form is `[registry/]path[:tag][@sha256:digest]`',
      zh: '格式为 `[registry/]path[:tag][@sha256:digest]`',
    };
    yield finding('image/invalid', document.place([key, 'image']), message, { hint });
    return;
  }
  const host = `.${image.registry.replace(/:\d+$/, '')}`;
  if (
    settings.checks['ephemeral-registries'].some(
      (name) => host.endsWith(`.${name.toLowerCase()}`) || name === image.registry,
    )
  ) {
    const message = {
      en: `${image.registry} deletes images after a while, so these results could not be reproduced, and queued jobs may find it gone`,
      zh: `${image.registry} 会定期删除镜像，结果将无法复现，排队中的任务也可能拉取不到`,
    };
    const hint = { en: 'push the image to a registry that keeps it', zh: '请把镜像推送到可长期保存的镜像仓库' };
    yield finding('image/ephemeral', document.place([key, 'image']), message, { hint });
  }
}
