import { addChangeCommands } from './cli/changes.ts';
import { addClusterCommands } from './cli/clusters.ts';
import { addImageCommands } from './cli/images.ts';
import { addMatrixCommand } from './cli/matrix.ts';
import { runProgram } from './cli/program.ts';
import { addResultCommands } from './cli/results.ts';
import { addWorkflowCommands } from './cli/workflows.ts';

void runProgram([
  addChangeCommands,
  addMatrixCommand,
  addClusterCommands,
  addResultCommands,
  addImageCommands,
  addWorkflowCommands,
]);
