import { commandOf, runnerNameOf } from '../launch/command.ts';
import { workspaceOf } from '../launch/launch.ts';
import type { Driver } from './driver.ts';

/** The command as a child process of this machine. */
export const processDriver: Driver = {
  usesSlurm: false,
  runs: 'command',
  launch: ({ plan, job, target, runner }, dir, env) => ({
    setup: [],
    files: {},
    argv: commandOf(plan, job, target, runner),
    cwd: workspaceOf(dir, plan),
    env,
  }),
  execute(execution, launch, assignment) {
    const { 'cancel-by-runner-name': submits, 'queue-minutes': queueMinutes } = assignment.plan.settings.launch;
    execution.progress.say('started');
    if (submits) execution.record.save({ runnerName: runnerNameOf(assignment, execution.record) });
    return execution.process(launch, assignment.job.timeLimitMinutes + (submits ? queueMinutes : 0));
  },
};
