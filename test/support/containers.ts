import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { findProgram } from './needs.ts';
import { scratchFolder } from './scratch.ts';

/** For `describeWith`. */
export const CONTAINERS = ['apptainer', 'podman', 'runc', 'busybox', 'docker-registry', 'loopback only'];

/** A layer with busybox, and with this Node and other programs if asked. `machine` replaces the architecture in busybox's ELF header. */
export function layerOf({ node = false, programs = [], machine } = {}) {
  const root = scratchFolder();
  const add = (file, to = file) => {
    mkdirSync(path.dirname(root + to), { recursive: true });
    copyFileSync(realpathSync(file), root + to);
  };
  add(findProgram('busybox'), '/bin/busybox');
  for (const name of execFileSync('busybox', ['--list'], { encoding: 'utf8' }).split('\n'))
    if (name && name !== 'busybox') symlinkSync('busybox', `${root}/bin/${name}`);
  if (machine)
    execFileSync('dd', [`of=${root}/bin/busybox`, 'bs=1', 'seek=18', 'conv=notrunc', 'status=none'], {
      input: Buffer.from([machine]),
    });
  for (const program of [...(node ? [process.execPath] : []), ...programs.map(findProgram)]) {
    add(program, `/bin/${path.basename(program)}`);
    for (const [library] of execFileSync('ldd', [program], { encoding: 'utf8' }).matchAll(/\/\S+/g)) add(library);
  }
  for (const folder of ['etc', 'tmp']) mkdirSync(`${root}/${folder}`);
  writeFileSync(`${root}/etc/passwd`, 'root:x:0:0::/root:/bin/sh\n');
  writeFileSync(`${root}/etc/group`, 'root:x:0:\n');
  return execFileSync('tar', ['-C', root, '--mode=a+rX', '-c', '.'], { maxBuffer: 2 ** 30 });
}

/**
 * A cluster's `env` and `container-args` with which the runtimes work as root without systemd, with a registry that has
 * no TLS, and with stores of their own. `podman` runs a command on that store.
 */
export function runtimeSetUp(registry) {
  const dir = scratchFolder();
  const files = {
    CONTAINERS_CONF:
      '[engine]\nruntime="runc"\ncgroup_manager="cgroupfs"\nevents_logger="none"\n' + `tmp_dir="${dir}/tmp"\n`,
    CONTAINERS_STORAGE_CONF: `[storage]\ndriver="vfs"\ngraphroot="${dir}/root"\nrunroot="${dir}/run"\n`,
    CONTAINERS_REGISTRIES_CONF: `[[registry]]\nlocation="${registry.host}"\ninsecure=true\n`,
  };
  const env = {
    APPTAINER_NOHTTPS: 'true',
    APPTAINER_CACHEDIR: `${dir}/cache`,
    APPTAINER_CONFIGDIR: `${dir}/apptainer`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync((env[name] = `${dir}/${name}`), text);
  const limits = ['--ulimit=nofile=1024:1024', '--ulimit=nproc=1024:1024'];
  return {
    env,
    options: { apptainer: ['--no-privs'], podman: limits, docker: limits },
    podman: (...args) =>
      execFileSync('podman', args, { env: { PATH: process.env.PATH, ...env }, encoding: 'utf8' }).trim(),
  };
}
