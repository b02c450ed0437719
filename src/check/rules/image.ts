import { finding, type Bilingual, type Diagnostic, type Place } from '../../core/diagnostic.ts';
import { entriesOf, entrySettings } from '../../project/configs/entries.ts';
import { isImageReference, isImageVariable, parseImage } from '../../project/image.ts';
import type { ConfigSubject } from './rule.ts';

function invalidImage(reference: string, problem: Bilingual, place: Place): Diagnostic {
  const message = {
    en: `\`${reference}\` is not an image reference, so no job could pull it: ${problem.en}`,
    zh: `\`${reference}\` 不是有效的镜像引用，任何任务都无法拉取：${problem.zh}`,
  };
  const form = '`[registry/]path[:tag][@sha256:digest]`';
  return finding('image/invalid', place, message, { hint: { en: `the form is ${form}`, zh: `格式为 ${form}` } });
}

/** On a cluster that stages images, those of `additional-settings` are staged too. */
export function* checkSettingImages({ key, config, document, project }: ConfigSubject): Generator<Diagnostic> {
  if (!project.runners.value?.clusterFacts(config.runner).some(({ slurm }) => slurm?.squash)) return;
  for (const { name, value, path } of entriesOf(key, config).flatMap(entrySettings)) {
    const problem = isImageVariable(name) && isImageReference(value) && parseImage(value).error;
    if (problem) yield invalidImage(value, problem, document.place(path));
  }
}

export function checkImage({ key, config, document, project }: Omit<ConfigSubject<'image'>, 'base'>): Diagnostic[] {
  const { value: image, error } = parseImage(config.image);
  if (error) return [invalidImage(config.image, error, document.place([key, 'image']))];
  const host = `.${image.registry.replace(/:\d+$/, '')}`;
  const isHost = (name: string): boolean => host.endsWith(`.${name.toLowerCase()}`) || name === image.registry;
  if (!project.settings.checks['ephemeral-registries'].some(isHost)) return [];
  const message = {
    en: `${image.registry} deletes images after a while, so these results could not be reproduced, and queued jobs may find it gone`,
    zh: `${image.registry} 会定期删除镜像，结果将无法复现，排队中的任务也可能拉取不到`,
  };
  const hint = { en: 'push the image to a registry that keeps it', zh: '请把镜像推送到可长期保存的镜像仓库' };
  return [finding('image/ephemeral', document.place([key, 'image']), message, { hint })];
}
