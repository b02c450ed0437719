// The commands that run on every save. They get a small bundle of their own, which Node parses in half the time.
import { addChangeCommands } from './cli/changes.ts';
import { addMatrixCommand } from './cli/matrix.ts';
import { runProgram } from './cli/program.ts';

runProgram([addChangeCommands, addMatrixCommand]);
