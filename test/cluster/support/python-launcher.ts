import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../support/repo.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { STAND_INS } from './bench.ts';

/** Files in the place of InferenceX's, whose variables the stand-in asks for. `$MARKS` is where it notes each job's. */
export function withPythonLauncher(repo, root = '.') {
  const marks = scratchFolder();
  repo.write(`${root}/benchmarks/runtime_settings.sh`, `export MARKS=${marks} FROM_RUNTIME_SETTINGS=first\n`);
  repo.write(
    `${root}/benchmarks/multi_node/runtime_settings.sh`,
    'export FROM_MULTI_NODE_SETTINGS="$FROM_RUNTIME_SETTINGS, then $FRAMEWORK"\n',
  );
  const PATH = [path.join(ROOT, 'test/cluster/support/python-launcher'), STAND_INS, process.env.PATH].join(
    path.delimiter,
  );
  return {
    env: { PATH, SWEEPGATE_STATE_DIR: scratchFolder() },
    variablesOf: ({ id }) => JSON.parse(readFileSync(path.join(marks, `${id}.json`), 'utf8')),
  };
}
