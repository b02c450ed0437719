import { fetchPlan } from '../../pull-requests/report/fetch.ts';
import { actionContext, requiredInput, runAction } from '../action.ts';
import { requireRunArtifacts } from '../run-artifacts.ts';

runAction(async () => fetchPlan(actionContext(), await requireRunArtifacts(), requiredInput('digest')));
