import { commandOf, runnerNameOf } from '../launch/command.ts';
import { workspaceOf } from '../launch/launch.ts';
import type { Driver } from './driver.ts';
import { serveFiles } from '../serve/script.ts';

/** The command as a child process of this machine. */
export const processDriver: Driver = {
  usesSlurm: false,
  // A launcher that submits its own jobs learns the partition as sbatch, salloc and srun do.
  variables: ({ partition }) =>
    partition === undefined
      ? undefined
      : { SBATCH_PARTITION: partition, SALLOC_PARTITION: partition, SLURM_PARTITION: partition },
  launch(assignment, dir, env) {
    const { plan, job, target, runner, avoid = [] } = assignment;
    return {
      setup: [],
      files: serveFiles(assignment, dir),
      argv: commandOf(plan, job, target, runner),
      cwd: workspaceOf(dir, plan),
      env: { ...env, ...(avoid.length > 0 && { SWEEPGATE_AVOID_NODES: avoid.join(',') }) },
    };
  },
  execute(execution, launch, assignment) {
    const { launch: settings } = assignment.plan.settings;
    const {
      'cancel-by-runner-name': submits,
      'runner-name-prefixes': namePrefixes,
      'queue-minutes': queueMinutes,
    } = settings;
    execution.progress.say('started');
    if (submits) execution.record.save({ runnerName: runnerNameOf(assignment, execution.record), namePrefixes });
    return execution.process(launch, assignment.job.timeLimitMinutes + (submits ? queueMinutes : 0));
  },
};
