import path from 'node:path';
import type { Bilingual } from '../../core/diagnostic.ts';
import { ownValue } from '../../core/values.ts';
import { formatNumber, joinTexts, shortened } from '../../core/wording.ts';
import { isAgentic, isMultiNode } from '../../matrix/row.ts';
import type { Job } from '../../plan/plan.schema.ts';
import { roleGpus } from '../../project/configs/entries.ts';
import { normalImage } from '../../project/image.ts';
import type { Settings } from '../../project/settings/settings.schema.ts';
import { hardwareOf } from '../baseline/hardware.ts';
import { wordOf } from '../baseline/point-key.ts';
import { identityOf } from '../rows/identity.ts';
import type { Facts } from '../rows/reading.ts';

type Levels = Settings['results']['plausibility'];

export interface PlannedPoint {
  job: Job;
  conc: number;
  settings: Settings;
}

/** Returns what is wrong, as the end of the sentence "the file states ...". */
type Check = (facts: Facts, point: PlannedPoint) => Bilingual | false | undefined;

const MOST_NAMED = 4;
const LONGEST_VALUE = 100;

function notPositive(faulty: [name: string, value: number][]): Bilingual | undefined {
  if (faulty.length === 0) return undefined;
  const named = faulty.slice(0, MOST_NAMED).map(([name, value]) => `\`${name}\` = ${value}`);
  return {
    en: `${named.join(', ')}, which is impossible in a real run`,
    zh: `${named.join('、')}，真实运行不可能得到该值`,
  };
}

const throughput: Check = ({ throughputs, inputThroughput = 0 }) =>
  notPositive(Object.entries(throughputs).filter(([, value]) => !(value > 0 && value < Infinity))) ??
  (inputThroughput < 0 && { en: 'a total throughput below its output throughput', zh: '总吞吐量低于输出吞吐量' });

const latency: Check = ({ latencies }, { job: { row } }) => {
  const hasOneToken = !isAgentic(row) && row.osl === 1;
  // Tokens that arrive together have no gap between them, and a single token has none after it.
  const mayBeZero = (name: string): boolean =>
    name.startsWith('std_') || /^(?!mean_).*_itl/.test(name) || (hasOneToken && /_(tpot|itl)/.test(name));
  const isImpossible = ([name, value]: [string, number]): boolean =>
    value < 0 || value === Infinity || (value === 0 && !mayBeZero(name));
  return notPositive(Object.entries(latencies).filter(isImpossible));
};

const meanLength =
  (fact: 'inputLength' | 'outputLength', field: 'isl' | 'osl', name: Bilingual): Check =>
  ({ [fact]: stated }, { job: { row }, settings }) =>
    stated !== undefined &&
    !isAgentic(row) &&
    Math.abs(stated - row[field]) > row[field] * settings.results.plausibility['length-tolerance'] && {
      en: `a mean ${name.en} length of ${formatNumber(stated)} tokens, where ${formatNumber(row[field])} are planned`,
      zh: `平均${name.zh}长度为 ${formatNumber(stated)} 个 token，而计划为 ${formatNumber(row[field])}`,
    };

const COMPARED_FIELDS =
  /^(hw|disagg|image|model|infmax_model_prefix|framework|precision|spec_decoding|kv_offloading|isl|osl|(prefill_|decode_)?(tp|pp|ep|[dp]cp_size|dp_attention|num_workers))$/;

/** Launchers put the path of a local copy in the place of the image or the model, and may drop the model's owner. */
function isSame(field: string, stated: string, planned: string): boolean {
  if (stated === planned) return true;
  if (field === 'image') return stated.startsWith('/') || normalImage(stated) === normalImage(planned);
  if (field === 'hw') return hardwareOf(stated) === hardwareOf(planned);
  // A planned model without an owner is the cluster's alias for one.
  const isAlias = stated.includes('/') && !planned.includes('/');
  return field === 'model' && (stated.startsWith('/') || isAlias || stated === path.posix.basename(planned));
}

const identity: Check = (facts, { job, conc }) => {
  const plannedFields = Object.entries(identityOf(job.row, conc)).filter(([field]) => field in facts.identity);
  const differences = plannedFields.flatMap(([field, value]) => {
    const [stated, planned] = [wordOf(ownValue(facts.identity, field)), wordOf(value)];
    if (!COMPARED_FIELDS.test(field) || !stated || !planned || isSame(field, stated, planned)) return [];
    // A role without workers has no topology, whatever is written for it.
    if (/^decode_(?!num_workers)/.test(field) && isMultiNode(job.row) && job.row.decode['num-worker'] === 0) return [];
    const [is, wanted] = [facts.identity[field], value].map((shown) =>
      shortened(typeof shown === 'string' ? shown : JSON.stringify(shown), LONGEST_VALUE),
    );
    return {
      en: `\`${field}\` = \`${is}\` instead of \`${wanted}\``,
      zh: `\`${field}\` 为 \`${is}\`，而计划为 \`${wanted}\``,
    };
  });
  const named = differences.slice(0, MOST_NAMED);
  return named.length > 0 && joinTexts(named, ', ');
};

const requests: Check = ({ requests: sent = Infinity, succeeded = 0 }, { conc }) => {
  if (sent < conc) {
    return {
      en: `a request count of ${formatNumber(sent)}, below the planned concurrency of ${formatNumber(conc)}`,
      zh: `请求数为 ${formatNumber(sent)}，少于计划的并发 ${formatNumber(conc)}`,
    };
  }
  if (succeeded <= sent) return undefined;
  return {
    en: `${formatNumber(succeeded)} successful requests of ${formatNumber(sent)} sent`,
    zh: `成功的请求有 ${formatNumber(succeeded)} 个，而发出的只有 ${formatNumber(sent)} 个`,
  };
};

const gpus: Check = ({ gpus: named, dividedByGpus }, { job }) => {
  if (dividedByGpus !== undefined && dividedByGpus !== job.gpus) {
    return {
      en: `its throughput for each of ${dividedByGpus} GPUs, where the job has ${job.gpus}`,
      zh: `吞吐量按 ${dividedByGpus} 张 GPU 平均，而该任务使用 ${job.gpus} 张`,
    };
  }
  if (!named || !isMultiNode(job.row)) return undefined;
  const [prefill, decode] = [roleGpus(job.row.prefill), roleGpus(job.row.decode)];
  if (named.all !== job.gpus) {
    return {
      en: `${named.all} GPUs in its name, where the job has ${job.gpus}`,
      zh: `文件名中的 GPU 数为 ${named.all}，而该任务使用 ${job.gpus} 张`,
    };
  }
  // A recipe decides the job's GPUs. If its total differs from the config's, the GPUs per role are not known.
  const differs =
    prefill + decode === job.gpus
      ? named.prefill !== prefill || named.decode !== decode
      : named.prefill + named.decode !== job.gpus;
  if (!differs) return undefined;
  return {
    en: `${named.prefill} prefill and ${named.decode} decode GPUs in its name, where ${prefill} and ${decode} are planned`,
    zh: `文件名中的 prefill 和 decode GPU 数为 ${named.prefill} 和 ${named.decode}，而计划为 ${prefill} 和 ${decode}`,
  };
};

/** By their names in the setting `results.plausibility`. */
const CHECKS: Record<Exclude<keyof Levels, 'length-tolerance'>, Check> = {
  throughput,
  latency,
  'input-length': meanLength('inputLength', 'isl', { en: 'input', zh: '输入' }),
  'output-length': meanLength('outputLength', 'osl', { en: 'output', zh: '输出' }),
  requests,
  'peak-concurrency': ({ peakConcurrency: peak = Infinity }, { conc }) =>
    peak < conc / 2 && {
      en: `a peak concurrency of ${formatNumber(peak)}, where ${formatNumber(conc)} is planned`,
      zh: `峰值并发为 ${formatNumber(peak)}，而计划为 ${formatNumber(conc)}`,
    },
  interrupted: ({ interrupted }) => interrupted && { en: 'that the client was interrupted', zh: '客户端中途被中断' },
  identity,
  gpus,
};

/** Checks the facts in the file `name` against its planned point. Each text names the setting for its check. */
export function implausibilities(
  name: string,
  facts: Facts,
  point: PlannedPoint,
): Record<'fail' | 'warn', Bilingual[]> {
  const levels = point.settings.results.plausibility;
  const found: Record<'fail' | 'warn', Bilingual[]> = { fail: [], warn: [] };
  for (const [id, check] of Object.entries(CHECKS)) {
    const level = levels[id as keyof typeof CHECKS];
    const text = level !== 'off' && check(facts, point);
    if (!text) continue;
    const setting = `\`results.plausibility.${id}\``;
    found[level].push({
      en: `\`${name}\` states ${text.en} (${setting})`,
      zh: `\`${name}\`：${text.zh}（${setting}）`,
    });
  }
  return found;
}
