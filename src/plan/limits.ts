import { sum } from 'd3-array';
import { groupBy } from '../core/collections.ts';
import { finding, type Bilingual } from '../core/diagnostic.ts';
import { FindingsError } from '../core/failures.ts';
import { pluralize, formatNumber } from '../core/wording.ts';
import { pointsIn } from '../matrix/concurrency.ts';
import { MOST_ROWS } from '../matrix/expand.ts';
import { entriesOf } from '../project/configs/entries.ts';
import type { Project } from '../project/project.ts';
import { Runners } from '../project/runners/runners.ts';
import { partToRun } from './carried.ts';
import { amountOf } from './cost.ts';
import type { Job, Plan } from './plan.schema.ts';
import { LARGEST_MATRIX } from './shards.ts';

/** The report job fetches each job's outcome with four requests, and has an hour for all. */
const MOST_JOBS_IN_A_RUN = 1200;
/** A job's outputs are limited to 1 MB, counted as UTF-16. */
export const LONGEST_OUTPUTS = 500_000;
const LONGEST_QUEUE_HOURS = 24;
const FAMILIES_NAMED = 5;

/** The largest groups of configs, as patterns such as `dsr1-*`. */
function largestFamilies(jobs: Job[]): string[] {
  return [...groupBy(jobs, ({ config }) => config.replace(/-.*/, '-*'))]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, FAMILIES_NAMED)
    .map(([pattern, group]) => `\`${pattern}\` (${formatNumber(group.length)})`);
}

/** Why this plan is too large for one workflow run, and how to split it. */
export function whyTooLarge({ jobs, shards }: Plan): Bilingual | undefined {
  if (shards.length > LARGEST_MATRIX) {
    return {
      en: `the sweep needs ${formatNumber(shards.length)} shards, and a workflow run allows only ${LARGEST_MATRIX}; split it over several pull requests, each with fewer runner labels`,
      zh: `本次扫描需要 ${formatNumber(shards.length)} 个分片，而一次工作流运行最多容纳 ${LARGEST_MATRIX} 个；请拆分为多个 PR，减少每个 PR 涉及的 runner 标签`,
    };
  }
  if (jobs.length <= MOST_JOBS_IN_A_RUN) return undefined;
  const [count, most] = [formatNumber(jobs.length), formatNumber(MOST_JOBS_IN_A_RUN)];
  const families = largestFamilies(jobs);
  return {
    en: `the sweep has ${count} jobs, but the results of only ${most} can be collected from one workflow run; split it over several pull requests with narrower \`config-keys\`. The most jobs are in ${families.join(', ')}`,
    zh: `本次扫描有 ${count} 个任务，而一次工作流运行最多只能收集 ${most} 个任务的结果；请缩小 \`config-keys\` 的范围，拆分为多个 PR。任务最多的是 ${families.join('、')}`,
  };
}

/** Labels whose last job can't start within a day, even if every job takes no longer than it measures. */
export function queueWarnings(plan: Plan): Bilingual[] {
  const { jobs, runners, settings } = partToRun(plan);
  const declared = new Runners(runners);
  const hoursOf = (job: Job): number => amountOf([{ ...job, gpus: 1 }], settings).gpuHours.floor;
  return [...groupBy(jobs, ({ row }) => row.runner)].flatMap(([label, group]) => {
    const count = declared.names(label)?.length;
    if (!count) return [];
    // At best the longest jobs go last, and all the others are over when the very last one starts.
    const longestFirst = group.map(hoursOf).sort((a, b) => b - a);
    const wait = sum(longestFirst.slice(count)) / count;
    if (wait <= LONGEST_QUEUE_HOURS) return [];
    return {
      en: `the last of ${pluralize(group.length, 'job')} on \`${label}\` waits at least ${formatNumber(wait)} hours for its ${pluralize(count, 'runner')}, and GitHub drops a job that has queued for ${LONGEST_QUEUE_HOURS}; split the sweep, or re-run the failed jobs afterwards`,
      zh: `\`${label}\` 只有 ${count} 个 runner，${formatNumber(group.length)} 个任务中的最后一个至少要等待 ${formatNumber(wait)} 小时，而 GitHub 会丢弃排队满 ${LONGEST_QUEUE_HOURS} 小时的任务；请拆分扫描，或在结束后重新运行失败的任务`,
    };
  });
}

/** Refuses these configs before they are expanded, if they have more points than a matrix may have rows. */
export function assertFewEnoughPoints({ masters }: Project, keys: readonly string[]): void {
  let count = 0;
  for (const key of keys) {
    const named = masters.has(key) ? masters.config(key).value : undefined;
    count += named ? sum(entriesOf(key, named.config), (located) => pointsIn(named.config, located)) : 0;
    if (!named || count <= MOST_ROWS) continue;
    const message = {
      en: `with \`${key}\`, the configs to look at have more points than the limit of ${formatNumber(MOST_ROWS)}; change fewer at a time`,
      zh: `算上 \`${key}\`，需要检查的配置的测点数已超过 ${formatNumber(MOST_ROWS)} 个的上限；请分批修改`,
    };
    throw new FindingsError([finding('plan/size', named.document.place([key]), message, { severity: 'error' })]);
  }
}
