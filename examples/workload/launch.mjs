// An example launcher that needs no GPU. It takes a job from the environment, as a real one does, measures a toy
// token server, and leaves the job's result files. "Per GPU" means per GPU that the config names; none is used.
import { writeFileSync } from 'node:fs';
import { ask, closeConnections, runLoad } from './client.mjs';
import { startEngine } from './engine.mjs';
import { agenticResult, evalResult, identity, servingResult } from './formats.mjs';

const { env } = process;
const multiNode = env.IS_MULTINODE === 'true';
const concurrencies = (multiNode ? env.CONC_LIST : env.CONC).split(' ').map(Number);

const roleGpus = (role) =>
  ['NUM_WORKERS', 'TP', 'PP_SIZE', 'PCP_SIZE'].reduce((gpus, name) => gpus * env[`${role}_${name}`], 1);
const [prefill, decode] = multiNode ? ['PREFILL', 'DECODE'].map(roleGpus) : [Number(env.GPU_COUNT), 0];
const gpus = { prefill, decode, all: prefill + decode };

function save(file, value) {
  writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);
  console.log(`wrote ${file}`);
}

async function fixed(engine, concurrency) {
  const turn = [Number(env.ISL), Number(env.OSL)];
  const load = await runLoad(engine, concurrency, [turn, turn, turn]);
  const split = decode > 0 ? `_ctx_${prefill}_gen_${decode}` : '';
  const suffix = multiNode ? `_toy_conc${concurrency}_gpus_${gpus.all}${split}` : '';
  save(`${env.RESULT_FILENAME}${suffix}.json`, servingResult(env, concurrency, load));
}

/** Each user holds one conversation with a growing context. A real job would go on for DURATION seconds. */
async function agentic(engine, concurrency) {
  const turns = [1, 2, 3, 4].map((turn) => [turn * 2000, 256]);
  const load = await runLoad(engine, concurrency, turns);
  save(
    `${env.RESULT_FILENAME}${multiNode ? `_conc${concurrency}` : ''}.json`,
    agenticResult(env, concurrency, load, gpus),
  );
}

async function evaluate(engine) {
  const sums = Array.from({ length: Number(env.EVAL_LIMIT) || 50 }, (_, index) => [index * 7, 100 + index]);
  const answers = await Promise.all(sums.map(([a, b]) => ask(engine, `What is ${a} plus ${b}?`)));
  const correct = sums.filter(([a, b], index) => answers[index] === String(a + b)).length;
  save('results_toy.json', evalResult('toy_sums', correct, sums.length));
  save('meta_env.json', identity(env, Number(env.EVAL_CONC) || concurrencies.at(-1)));
}

const engine = await startEngine(env.DISAGG === 'true');
try {
  if (env.EVAL_ONLY !== 'true') {
    for (const concurrency of concurrencies) await (env.IS_AGENTIC === '1' ? agentic : fixed)(engine, concurrency);
  }
  if (env.RUN_EVAL === 'true') await evaluate(engine);
} finally {
  closeConnections();
  await engine.stop();
}
