import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import type { Project } from '../../project/project.ts';

/** In every config, touched or not, since a patch expires without any change. A date ends at midnight UTC. */
export function* checkPatchDates({ masters }: Project, now: number): Generator<Diagnostic> {
  const today = new Date(now).toISOString().slice(0, 10);
  for (const key of masters.keysMentioning('expires')) {
    const { config, document } = masters.config(key).value ?? {};
    for (const [index, { file, upstream, expires = today }] of (config?.patches ?? []).entries()) {
      if (!document || expires >= today) continue;
      const message = {
        en: `the patch ${file} was meant to last until ${expires}, and results are still measured with it`,
        zh: `补丁 ${file} 原定使用到 ${expires}，但目前的测量仍带有该补丁`,
      };
      const hint = {
        en: `remove it if ${upstream} has been released, or set a later date`,
        zh: `若 ${upstream} 已发布，请删除该补丁；否则请延后日期`,
      };
      yield finding('file/expired-patch', document.place([key, 'patches', index, 'expires']), message, {
        hint,
        config: key,
      });
    }
  }
}
