import { demandsOf } from '../../cluster/capacity/demands.ts';
import { blockers, capacityDocument, closedGate, gate } from '../../cluster/capacity/gate.ts';
import { worstOf } from '../../cluster/capacity/verdict.ts';
import { toJson } from '../../core/json.ts';
import { actionContext, input, runAction, setOutputs } from '../action.ts';
import { capacityPorts } from '../cluster-ports.ts';
import { planInput } from '../launch-action.ts';
import { parseWait } from '../wait.ts';

runAction(async () => {
  const context = actionContext();
  const plan = planInput();
  const cluster = input('cluster');
  const file = input('output-file');
  const waitMs = parseWait(input('wait')) ?? plan.settings.capacity['wait-minutes'] * 60_000;
  const demands = demandsOf(plan, cluster === undefined ? undefined : [cluster]);
  const ports = capacityPorts(input('telemetry-token'));
  const verdicts = await gate(context, ports, plan, { waitMs, telemetry: input('telemetry') }, demands);

  const { verdict, reason } = worstOf(verdicts);
  setOutputs({ verdict, reason: blockers(verdicts) || reason.en });
  if (file !== undefined) context.files.write(file, toJson(capacityDocument(verdicts)));
  const failure = closedGate(verdicts);
  if (failure) throw failure;
  context.log.info(`ready: ${reason.en}`);
});
