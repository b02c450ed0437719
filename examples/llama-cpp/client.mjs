// A small client for OpenAI-style streaming completions. `serve` gives it the point in variables.
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { createInterface } from 'node:readline';

const [port, users, isl, osl, prompts, warmups] = ['PORT', 'CONC', 'ISL', 'OSL', 'NUM_PROMPTS', 'NUM_WARMUPS'].map(
  (name) => Number(process.env[name]),
);
/** The ids of the words in make-model.py's vocabulary. A prompt of ids has exactly its length. */
const randomWord = () => randomInt(259, 512);

/** One completion, with its times in milliseconds and the server's own token counts. */
async function complete() {
  const body = {
    prompt: Array.from({ length: isl }, randomWord),
    max_tokens: osl,
    ignore_eos: true,
    temperature: 0,
    stream: true,
    stream_options: { include_usage: true },
  };
  const options = { method: 'POST', headers: { 'content-type': 'application/json' }, agent: false };
  const start = performance.now();
  const sent = request(`http://127.0.0.1:${port}/v1/completions`, options).end(JSON.stringify(body));
  const [response] = await once(sent, 'response');
  const arrivals = [];
  let usage;
  for await (const line of createInterface({ input: response })) {
    if (!line.startsWith('data: {')) continue;
    const event = JSON.parse(line.slice('data: '.length));
    if (event.choices?.[0]?.text) arrivals.push(performance.now());
    usage = event.usage ?? usage;
  }
  if (!usage || arrivals.length === 0) throw new Error(`no completion came, with status ${response.statusCode}`);
  const { prompt_tokens: input, completion_tokens: output } = usage;
  return { input, output, ttft: arrivals[0] - start, tpot: (arrivals.at(-1) - arrivals[0]) / Math.max(1, output - 1) };
}

/** Each user sends its next request as soon as its last has ended. */
async function send(count) {
  const completed = [];
  let left = count;
  async function user() {
    while (left-- > 0) {
      await complete().then(
        (measured) => completed.push(measured),
        (error) => console.error(`a request failed: ${error.message}`),
      );
    }
  }
  await Promise.all(Array.from({ length: users }, user));
  return completed;
}

await send(warmups);
const start = performance.now();
const completed = await send(prompts);
const seconds = (performance.now() - start) / 1000;

const total = (field) => completed.reduce((sum, measured) => sum + measured[field], 0);
const p99 = (field) =>
  completed.map((measured) => measured[field]).sort((a, b) => a - b)[Math.ceil(completed.length * 0.99) - 1];
const result = {
  max_concurrency: users,
  num_prompts: prompts,
  completed: completed.length,
  total_input_tokens: total('input'),
  total_output_tokens: total('output'),
  output_throughput: total('output') / seconds,
  total_token_throughput: (total('input') + total('output')) / seconds,
  mean_ttft_ms: total('ttft') / completed.length,
  mean_tpot_ms: total('tpot') / completed.length,
  p99_ttft_ms: p99('ttft'),
  p99_tpot_ms: p99('tpot'),
};
writeFileSync(process.env.RESULT_FILE, JSON.stringify(result));
