import { saveReport } from '../../pull-requests/report/save.ts';
import { actionContext, input, runAction } from '../action.ts';
import { requireRunArtifacts } from '../run-artifacts.ts';

runAction(async () => saveReport(actionContext(), await requireRunArtifacts(), input('baseline-artifact')));
