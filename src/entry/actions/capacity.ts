import path from 'node:path';
import { demandsOf } from '../../cluster/capacity/demands.ts';
import { blockers, capacityDocument, closedGate, gate } from '../../cluster/capacity/gate.ts';
import { worstOf } from '../../cluster/capacity/verdict.ts';
import { toJson } from '../../core/json.ts';
import { OWN_FOLDER } from '../../core/names.ts';
import { partToRun } from '../../plan/carried.ts';
import { actionContext, input, runAction, setOutputs } from '../action.ts';
import { capacityPorts } from '../cluster-ports.ts';
import { planInput } from '../launch-action.ts';
import { requireRunArtifacts } from '../run-artifacts.ts';
import { parseWait } from '../wait.ts';

runAction(async () => {
  const context = actionContext();
  const plan = partToRun(planInput());
  const cluster = input('cluster');
  const artifact = input('artifact');
  const file = input('output-file') ?? (artifact && `${OWN_FOLDER}/${artifact}.json`);
  const waitMs = parseWait(input('wait')) ?? plan.settings.capacity['wait-minutes'] * 60_000;
  const demands = demandsOf(plan, cluster === undefined ? undefined : [cluster]);
  const ports = capacityPorts(input('telemetry-token'));
  const verdicts = await gate(context, ports, plan, { waitMs, telemetry: input('telemetry') }, demands);

  const { verdict, reason } = worstOf(verdicts);
  setOutputs({ verdict, reason: blockers(verdicts) || reason.en });
  if (file !== undefined) context.files.write(file, toJson(capacityDocument(verdicts)));
  if (artifact && file) await (await requireRunArtifacts()).upload(artifact, path.dirname(file), [path.basename(file)]);
  const failure = closedGate(verdicts);
  if (failure) throw failure;
  context.log.info(`ready: ${reason.en}`);
});
