import { VIDEO, type Config } from '#schemas/project/configs/master.schema.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { entriesOf } from './entries.ts';
import type { NamedConfig } from './masters.ts';
import { violation, type Violation } from './violation.ts';

export const hasVideo = ({ scenarios }: Config): boolean => Boolean(scenarios[VIDEO]?.length);

export const isVideoOnly = ({ key, config }: NamedConfig): boolean =>
  hasVideo(config) && entriesOf(key, config).length === 0;

export const VIDEO_CANNOT_RUN: Bilingual = {
  en: `sweepgate can't run the scenario \`${VIDEO}\``,
  zh: `sweepgate 无法运行 \`${VIDEO}\` 场景`,
};

export const onlyVideoIn = (key: string): Bilingual => ({
  en: `${VIDEO_CANNOT_RUN.en}, and \`${key}\` has no other`,
  zh: `${VIDEO_CANNOT_RUN.zh}，而 \`${key}\` 没有其他场景`,
});

export function* videoRules(key: string, config: Config): Generator<Violation> {
  if (!hasVideo(config) || (!config.multinode && config.runner.startsWith('cluster:'))) return;
  yield violation(
    [key, 'scenarios', VIDEO],
    'a video scenario needs a single-node config on a `cluster:` runner',
    '视频场景需要单节点配置，且 `runner` 以 `cluster:` 开头',
  );
}
