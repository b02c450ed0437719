import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { hostname, userInfo } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder } from './scratch.ts';

/** For `describeWith`. */
export const SLURM = ['slurmctld', 'slurmd', 'munged', 'sbatch', 'loopback only'];

/** Waits for a condition, and gives its value. */
export async function until(condition, ms = 60_000) {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(50)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`waited in vain for ${condition}`);
}

/** A block of 100 ports below the ephemeral ones. Listening on its first keeps other test files off it. */
async function reservePorts() {
  for (;;) {
    const first = randomInt(200, 320) * 100;
    const lock = createServer().listen(first, '127.0.0.1').unref();
    if (await once(lock, 'listening').catch(() => false)) return { port: first + 1, lock };
  }
}

function configuration(dir, nodes, port, extra, killWait) {
  const [host, user] = [hostname().split('.')[0], userInfo().username];
  return `ClusterName=test
SlurmctldHost=${host}(127.0.0.1)
SlurmctldPort=${port}
SlurmUser=${user}
SlurmdUser=${user}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket=${dir}/munge/sock
StateSaveLocation=${dir}/state
SlurmdSpoolDir=${dir}/spool/%n
SlurmctldPidFile=${dir}/slurmctld.pid
SlurmdPidFile=${dir}/slurmd-%n.pid
SlurmctldLogFile=${dir}/slurmctld.log
SlurmdLogFile=${dir}/slurmd-%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
AccountingStorageType=accounting_storage/none
JobCompType=jobcomp/filetxt
JobCompLoc=${dir}/jobcomp.txt
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
ReturnToService=1
KillWait=${killWait}
${extra}
NodeName=gpu-[1-${nodes}] NodeHostname=${host} NodeAddr=127.0.0.1 Port=[${port + 1}-${port + nodes}] Sockets=2 CoresPerSocket=16 ThreadsPerCore=1 RealMemory=512000 Gres=gpu:h100:8
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
PartitionName=debug Nodes=gpu-[1-2] MaxTime=30 State=UP
`;
}

/**
 * Starts a real Slurm with munge: nodes gpu-1… with 8 pretend GPUs each, all in `main` and the first two also in
 * `debug`. Give `env` to whatever should use it, and call `stop()` in `afterAll`.
 */
export async function startSlurm({ nodes = 4, conf = '', killWait = 2 } = {}) {
  const dir = scratchFolder();
  const at = (file) => path.join(dir, file);
  const names = Array.from({ length: nodes }, (_, index) => `gpu-${index + 1}`);
  const { port, lock } = await reservePorts();
  chmodSync(dir, 0o755);
  for (const folder of ['state', 'munge', 'dev', ...names.map((name) => `spool/${name}`)])
    mkdirSync(at(folder), { recursive: true, mode: 0o755 });
  for (let gpu = 0; gpu < 8; gpu++) symlinkSync('/dev/null', at(`dev/gpu${gpu}`));
  writeFileSync(at('slurm.conf'), configuration(dir, nodes, port, conf, killWait));
  writeFileSync(at('gres.conf'), `NodeName=gpu-[1-${nodes}] Name=gpu Type=h100 File=${dir}/dev/gpu[0-7]\n`);
  // No cgroup is used; this only stops Slurm from probing for one.
  writeFileSync(at('cgroup.conf'), 'CgroupPlugin=cgroup/v1\n');
  writeFileSync(at('munge/key'), randomBytes(128), { mode: 0o600 });

  const env = { SLURM_CONF: at('slurm.conf'), SWEEPGATE_STATE_DIR: at('sweepgate') };
  const options = { env: { PATH: process.env.PATH, ...env }, cwd: dir, encoding: 'utf8' };
  const daemon = (program, ...args) => spawn(program, args, { ...options, stdio: 'ignore' });
  const end = async (child) => child.exitCode ?? child.signalCode ?? (child.kill() && (await once(child, 'exit')));
  const call = (program, ...args) => execFileSync(program, args, { ...options, stdio: 'pipe' }).trim();
  const lines = (...words) =>
    call(...words)
      .split('\n')
      .filter(Boolean);
  const allIdle = () =>
    spawnSync('sinfo', ['-hN', '-p', 'main', '-o', '%T'], options).stdout === 'idle\n'.repeat(nodes);

  const mungeFiles = ['socket=sock', 'key-file=key', 'pid-file=pid', 'seed-file=seed'];
  const munged = daemon(
    'munged',
    '--foreground',
    ...mungeFiles.map((file) => `--${file.replace('=', `=${dir}/munge/`)}`),
  );
  await until(() => spawnSync('munge', ['-n', `--socket=${at('munge/sock')}`]).status === 0);
  let controller = daemon('slurmctld', '-D', '-c');
  const workers = names.map((name) => daemon('slurmd', '-D', '-N', name));

  const cluster = {
    dir,
    env,
    /** Runs one of Slurm's commands, and gives what it printed. */
    call,
    /** The live jobs, or with `'all'` also those that have ended. */
    jobs: (states = 'pending,running,completing,configuring') =>
      lines('squeue', '-h', `--states=${states}`, '-o', '%A|%T|%N|%j').map((line) => {
        const [id, state, nodeList, name] = line.split('|');
        return { id, state, nodes: nodeList, name };
      }),
    /** Submits a job that sleeps, and gives its id. */
    occupy: (...flags) => call('sbatch', '--parsable', '--output=/dev/null', ...flags, '--wrap=exec sleep 600'),
    setNode: (name, state) =>
      call('scontrol', 'update', `nodename=${name}`, `state=${state}`, 'reason=a test, no more'),
    stopController: () => end(controller),
    startController: () => void (controller = daemon('slurmctld', '-D')),
    /** Cancels every job, and returns every node to service. */
    async reset() {
      call('scancel', `--user=${userInfo().username}`);
      await until(() => cluster.jobs().length === 0);
      for (const name of lines('sinfo', '-hN', '-p', 'main', '-t', 'down,drain', '-o', '%N'))
        cluster.setNode(name, 'resume');
      await until(allIdle);
    },
    async stop() {
      try {
        call('scancel', `--user=${userInfo().username}`);
        await until(() => cluster.jobs().length === 0, 20_000);
      } finally {
        await Promise.all([...workers, controller].map(end));
        await end(munged);
        lock.close();
      }
    },
  };
  await until(allIdle).catch(async () => {
    await cluster.stop().catch(() => {});
    throw new Error(`Slurm did not come up:\n${readFileSync(at('slurmctld.log'), 'utf8')}`);
  });
  return cluster;
}
