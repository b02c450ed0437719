// The example's load client. Every figure that it returns is measured.
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';

// Requests beyond this wait for a socket, as they would in an engine's queue, and their latency shows it.
const agent = new Agent({ maxSockets: 128, keepAlive: true });

async function post(url, body) {
  const [response] = await once(request(url, { method: 'POST', agent }).end(JSON.stringify(body)), 'response');
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}: ${await text(response)}`);
  return response;
}

export const ask = async (engine, prompt) => text(await post(`${engine.decode}/answer`, { prompt }));

/** One streamed completion, with its times in milliseconds. */
async function complete(engine, inputTokens, tokens) {
  const prompt = 'word '.repeat(inputTokens);
  const start = performance.now();
  const input = engine.prefill
    ? { state: Number(await text(await post(`${engine.prefill}/prefill`, { prompt }))) }
    : { prompt };
  const arrivals = [];
  let outputTokens = 0;
  for await (const chunk of await post(`${engine.decode}/generate`, { ...input, tokens })) {
    arrivals.push(performance.now());
    outputTokens += chunk.filter((byte) => byte === 10).length;
  }
  const end = performance.now();
  return {
    inputTokens,
    outputTokens,
    ttft: arrivals[0] - start,
    tpot: (end - arrivals[0]) / Math.max(1, outputTokens - 1),
    itl: arrivals.slice(1).map((time, index) => time - arrivals[index]),
    e2el: end - start,
  };
}

/** Runs `concurrency` users at once, each through the same turns of `[input tokens, output tokens]`. */
export async function runLoad(engine, concurrency, turns) {
  await complete(engine, ...turns[0]);
  const completed = [];
  const start = performance.now();
  const user = async () => {
    for (const turn of turns) {
      await complete(engine, ...turn).then(
        (measured) => completed.push(measured),
        (error) => console.error(`a request failed: ${error.message}`),
      );
    }
  };
  await Promise.all(Array.from({ length: concurrency }, user));
  return { completed, attempted: concurrency * turns.length, seconds: (performance.now() - start) / 1000 };
}

export const closeConnections = () => agent.destroy();
