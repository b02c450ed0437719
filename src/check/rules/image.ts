import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { hasMovingTag, parseImage } from '../../project/image.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { imagesOfConfig, type NamedImage } from '../images.ts';
import type { ConfigSubject } from './rule.ts';

export function* checkImage({ reference, placeOf }: NamedImage, { checks }: Settings): Generator<Diagnostic> {
  const { value: image, error } = parseImage(reference);
  if (error) {
    const message = {
      en: `\`${reference}\` is not an image reference, so no job could pull it: ${error.en}`,
      zh: `\`${reference}\` 不是有效的镜像引用，任何任务都无法拉取：${error.zh}`,
    };
    const form = '`[registry/]path[:tag][@sha256:digest]`';
    yield finding('image/invalid', placeOf(), message, { hint: { en: `the form is ${form}`, zh: `格式为 ${form}` } });
    return;
  }
  const host = `.${image.registry.replace(/:\d+$/, '')}`;
  const isHost = (name: string): boolean => host.endsWith(`.${name.toLowerCase()}`) || name === image.registry;
  if (checks['ephemeral-registries'].some(isHost)) {
    const message = {
      en: `${image.registry} deletes images after a while, so these results could not be reproduced, and queued jobs may find it gone`,
      zh: `${image.registry} 会定期删除镜像，结果将无法复现，排队中的任务也可能拉取不到`,
    };
    const hint = { en: 'push the image to a registry that keeps it', zh: '请把镜像推送到可长期保存的镜像仓库' };
    yield finding('image/ephemeral', placeOf(), message, { hint });
  } else if (hasMovingTag(image)) {
    const tag = image.tag ?? 'latest';
    const message = {
      en: `the tag \`${tag}\` moves, so results would not say which build ran, and a cluster keeps the copy that it staged first`,
      zh: `tag \`${tag}\` 会指向不同的镜像，结果无法说明实际运行的是哪个构建，集群也会一直使用最先导入的那一份`,
    };
    const hint = {
      en: "name a release or add a digest; `sweepgate bump KEY --pin` pins a config's image",
      zh: '请改用正式版本或加上 digest；`sweepgate bump KEY --pin` 可固定配置的镜像',
    };
    yield finding('image/moving-tag', placeOf(), message, { hint });
  }
}

export const checkImages = (subject: ConfigSubject): Diagnostic[] =>
  imagesOfConfig(subject, subject.project).flatMap((image, index) =>
    // An old fault of one image does not excuse a new one of another.
    Array.from(checkImage(image, subject.project.settings), (found) => ({
      ...found,
      subject: index === 0 ? undefined : image.reference,
    })),
  );
