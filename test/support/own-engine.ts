import { realpathSync } from 'node:fs';
import path from 'node:path';
import { findProgram } from './needs.ts';

/** A PATH with llama-server, and with the Python that has `gguf`. */
export const pathWithLlama = () =>
  [path.dirname(realpathSync(findProgram('llama-server'))), process.env.PATH].join(path.delimiter);

/** A server that notes its start in $MARKS, has a child, and is ready after a moment. `/die` ends it. */
export const SERVER = `import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
const { MARKS, PORT, CONC = 'none', READY_MS = 300 } = process.env;
const signal = process.argv.includes('--stubborn') ? 'SIGTERM' : 'SIGUSR2';
const child = spawn(process.execPath, ['-e', 'process.on(process.argv[1], () => {}); setInterval(() => {}, 1000)', signal], { stdio: 'ignore' });
appendFileSync(MARKS + '/pids', process.pid + '\\n' + child.pid + '\\n');
appendFileSync(MARKS + '/starts', PORT + ' ' + CONC + '\\n');
const ready = Date.now() + Number(READY_MS);
createServer(({ url }, reply) => {
  if (url === '/die') process.exit(3);
  reply.writeHead(Date.now() < ready ? 503 : 200).end();
}).listen(PORT, '127.0.0.1');
`;

/** Shell text that writes a result of 100 tokens a second for each user, using only what bash has built in. */
export const RESULT = `echo "{\\"completed\\":$NUM_PROMPTS,\\"num_prompts\\":$NUM_PROMPTS,\\"total_token_throughput\\":$((CONC * 200)),\\"output_throughput\\":$((CONC * 100))}" >"$RESULT_FILE"`;

export const servedConfig = (serve = {}, entry = {}, more = {}) => ({
  image: 'example.com/toy/engine:v1.0.0',
  model: 'toy/model',
  'model-prefix': 'toy',
  precision: 'fp8',
  framework: 'toy',
  runner: 'local',
  multinode: false,
  serve: { command: 'node server.mjs', client: { command: RESULT }, ...serve },
  scenarios: {
    'fixed-seq-len': [{ isl: 8192, osl: 1024, 'search-space': [{ tp: 1, 'conc-list': [1, 2, 16], ...entry }] }],
  },
  ...more,
});

export const SERVED = 'test-config --config-keys served';

/** Gives a bench the config `served`, and plans it. */
export function serving(bench, ...config) {
  bench.repo.write('server.mjs', SERVER);
  return bench
    .edit('configs/example-master.yaml', (configs) => (configs.served = servedConfig(...config)))
    .plan(SERVED);
}
