// The example's stand-in for an inference engine: it reads a prompt and streams pseudo-random tokens.
// Usage: server.mjs ROLE HOST ENGINE_ARGS_JSON
import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setImmediate as otherRequestsHadTheirTurn } from 'node:timers/promises';

const [role, host, engineArgs] = process.argv.slice(2);
const { batch = 32 } = JSON.parse(engineArgs);

const stateOf = (prompt) => createHash('sha256').update(prompt).digest().readUInt32BE() || 1;

async function generate({ prompt, state = stateOf(prompt), tokens }, response) {
  for (let sent = 0; sent < tokens; sent += batch) {
    let lines = '';
    for (let index = sent; index < Math.min(tokens, sent + batch); index++) {
      state = (state * 48_271) % 2_147_483_647;
      lines += `${state % 50_000}\n`;
    }
    response.write(lines);
    await otherRequestsHadTheirTurn();
  }
  response.end();
}

const routes = {
  '/prefill': ({ prompt }, response) => response.end(String(stateOf(prompt))),
  '/generate': generate,
  '/answer': ({ prompt }, response) =>
    response.end(String(prompt.match(/\d+/g).reduce((sum, term) => sum + Number(term), 0))),
};

const server = createServer(async (request, response) => {
  try {
    await routes[request.url](await json(request), response);
  } catch (error) {
    response.writeHead(400).end(error.message);
  }
});
server.listen(0, host, () => {
  console.log(`${role} on ${process.env.SLURMD_NODENAME ?? 'this machine'} has arguments ${engineArgs}`);
  console.log(`listening on http://${host}:${server.address().port}`);
});

// The launcher holds our input open, so the server can't outlive it.
process.stdin.on('end', () => process.exit(0)).resume();
