import path from 'node:path';
import type { Job } from '../../../plan/plan.schema.ts';
import { isResultFile } from '../../../results/rows/result-files.ts';
import { notStarted } from '../../launch/exits.ts';
import type { Assignment, LaunchDir } from '../../launch/launch.ts';
import type { SubmissionReader } from '../driver.ts';
import { cloneOf } from './paths.ts';

/** The jobs that `srtctl apply` says it submitted, in either of its styles, with the folder of each one's logs. */
export function srtctlSubmissions(output: string, clone: string): { id: string; logs: string }[] {
  const field = (object: string, name: string): string | undefined =>
    new RegExp(`"${name}":\\s*"?((?<=")[^"]*|\\d+)`).exec(object)?.[1];
  const objects = output.split(/^(?=\{)/m).filter((object) => field(object, 'status') === 'submitted');
  const found = [
    ...objects.map((object) => [field(object, 'slurm_job_id'), field(object, 'output_dir')]),
    ...(objects.length > 0 ? [] : Array.from(output.matchAll(/✅ Job (\d+)/g), ([, id]) => [id])),
  ];
  return found.flatMap(([id = '', folder]) =>
    /^\d+$/.test(id) ? { id, logs: path.resolve(clone, folder ?? `outputs/${id}`, 'logs') } : [],
  );
}

/** The job contract's name for a file in srt-slurm's log folder, if it is a result. */
function contractName(job: Job, file: string): string | undefined {
  const point = /^([^/]*isl[^/]*osl[^/]*)\/results_concurrency_(\d+)(_gpus_\d+(?:_ctx_\d+_gen_\d+)?\.json)$/.exec(file);
  const name = point ? `${job.id}_${point[1]}_conc${point[2]}${point[3]}` : path.posix.basename(file);
  const isInPlace = point !== null || job.kind !== 'eval' || file.startsWith('eval_results/');
  return isInPlace && isResultFile(job, name) ? name : undefined;
}

export const submission =
  (dir: LaunchDir, { job: planned }: Assignment): SubmissionReader =>
  (output) => {
    const [job, ...others] = srtctlSubmissions(output, cloneOf(dir));
    if (!job) return { error: notStarted('srtctl printed no job id') };
    if (others.length > 0)
      return { error: notStarted('the recipe is several Slurm jobs; choose one variant in CONFIG_FILE') };
    const outputFolder = { path: job.logs, resultName: (file: string) => contractName(planned, file) };
    return { value: { id: job.id, log: path.join(job.logs, `sweep_${job.id}.log`), outputFolder } };
  };
