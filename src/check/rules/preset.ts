import { finding, wholeFile, type Diagnostic } from '../../core/diagnostic.ts';
import { PRESETS, recognisePreset } from '../../project/presets/table.ts';
import type { Project } from '../../project/project.ts';
import { findSettingsFile, SETTINGS_FILE } from '../../project/settings/read.ts';
import { Document } from '../../yaml/document.ts';

/** A team that chose the default preset in its settings file is not told of InferenceX's, unless no config was found. */
export function checkPreset({ tree, settings, masterFiles }: Project): Diagnostic[] {
  const [shown, file] = [recognisePreset(tree), findSettingsFile(tree)];
  const hasOwnSettings = file !== undefined && PRESETS[settings.preset].matches === undefined && masterFiles.length > 0;
  if (PRESETS[shown].matches === undefined || shown === settings.preset || hasOwnSettings) return [];
  const message = {
    en: `the files have the layout of the preset \`${shown}\`, but \`${settings.preset}\` is in force, so evals, labels and the jobs' variables may be wrong`,
    zh: `文件结构符合预设 \`${shown}\`，而当前生效的是 \`${settings.preset}\`，评测、标签和任务的环境变量可能有误`,
  };
  const hint = {
    en: `set \`preset: ${shown}\` in ${file ?? 'the settings file, which `sweepgate init` writes'}, or give \`--preset ${shown}\``,
    zh: `请在${file ? ` ${file} ` : '设置文件（可由 `sweepgate init` 生成）'}中设置 \`preset: ${shown}\`，或使用 \`--preset ${shown}\``,
  };
  const bytes = file === undefined ? undefined : tree.read(file);
  const place = file && bytes ? Document.read(file, bytes).value?.place(['preset']) : undefined;
  return [finding('config/preset', place ?? wholeFile(masterFiles[0] ?? SETTINGS_FILE), message, { hint })];
}
