import { stage } from '../../cluster/commands/stage.ts';
import { input, runAction } from '../action.ts';
import { actionSession, planInput } from '../launch-action.ts';

runAction(async () => {
  const cluster = input('cluster');
  await stage(actionSession(), planInput(), { clusters: cluster === undefined ? undefined : [cluster] });
});
