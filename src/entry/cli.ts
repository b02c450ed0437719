#!/usr/bin/env node
import { addCheckCommand } from './cli/check.ts';
import { addDiffCommand } from './cli/diff.ts';
import { addMatrixCommand } from './cli/matrix.ts';
import { addPlanCommand } from './cli/plan.ts';
import { runProgram } from './cli/program.ts';

// These four run on every save, so they don't wait for the code of the others to load.
await runProgram(
  [addCheckCommand, addPlanCommand, addDiffCommand, addMatrixCommand],
  async () => (await import('./cli/other-commands.ts')).OTHER_COMMANDS,
);

// Left to itself, Node first finishes collecting garbage and optimising code that will never run again.
if ([process.stdout, process.stderr].every((stream) => stream.writableLength === 0 && !stream.errored)) process.exit();
