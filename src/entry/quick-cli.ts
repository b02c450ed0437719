// The commands that run on every save. They get a small bundle of their own, which Node parses in half the time.
import { addChangeCommands } from './cli/changes.ts';
import { addMatrixCommand } from './cli/matrix.ts';
import { runProgram } from './cli/program.ts';

const isDone = (stream: NodeJS.WriteStream): boolean => stream.writableLength === 0 && !stream.errored;

// Left to itself, Node first finishes collecting garbage and optimising code that will never run again.
void runProgram([addChangeCommands, addMatrixCommand]).then(() => {
  if (isDone(process.stdout) && isDone(process.stderr)) process.exit();
});
