// Starts the example's servers: here, or as Slurm steps when the job has an allocation of several nodes.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const SERVER = fileURLToPath(new URL('server.mjs', import.meta.url));

const scontrol = (...args) => execFileSync('scontrol', ['show', ...args], { encoding: 'utf8' }).trim();

function commandFor(role, node) {
  const server = (host) => [process.execPath, SERVER, role, host, process.env.ENGINE_ARGS ?? '{}'];
  if (node === undefined) return server('127.0.0.1');
  const address = /NodeAddr=(\S+)/.exec(scontrol('node', node))[1];
  return ['srun', '--overlap', '--unbuffered', '--nodes=1', '--ntasks=1', `--nodelist=${node}`, ...server(address)];
}

function startServer(role, node) {
  const [program, ...args] = commandFor(role, node);
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  return new Promise((resolve, reject) => {
    ended.then(() => reject(new Error(`the ${role} server ended before it was ready`)), reject);
    createInterface({ input: child.stdout }).on('line', (line) => {
      console.log(line);
      const url = /listening on (\S+)/.exec(line)?.[1];
      if (url) resolve({ url, stop: () => child.stdin.end() && ended });
    });
  });
}

/** Returns the servers' addresses; `prefill` only when the roles are apart. */
export async function startEngine(disaggregated) {
  const { SLURM_JOB_NODELIST: allocation, IS_MULTINODE: multiNode } = process.env;
  const nodes = allocation && multiNode === 'true' ? scontrol('hostnames', allocation).split('\n') : [];
  const roles = disaggregated ? ['prefill', 'decode'] : ['worker'];
  const servers = await Promise.all(roles.map((role, index) => startServer(role, nodes.at(-index))));
  return {
    prefill: disaggregated ? servers[0].url : undefined,
    decode: servers.at(-1).url,
    stop: () => Promise.all(servers.map((server) => server.stop())),
  };
}
