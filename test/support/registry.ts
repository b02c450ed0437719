import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { scratchFolder } from './scratch.ts';

const TYPES = {
  oci: {
    index: 'application/vnd.oci.image.index.v1+json',
    manifest: 'application/vnd.oci.image.manifest.v1+json',
    config: 'application/vnd.oci.image.config.v1+json',
    layer: 'application/vnd.oci.image.layer.v1.tar+gzip',
  },
  docker: {
    index: 'application/vnd.docker.distribution.manifest.list.v2+json',
    manifest: 'application/vnd.docker.distribution.manifest.v2+json',
    config: 'application/vnd.docker.container.image.v1+json',
    layer: 'application/vnd.docker.image.rootfs.diff.tar.gzip',
  },
};
const EMPTY_TAR = Buffer.alloc(1024);

const digestOf = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/** A loopback port on which nothing listens just now. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

class TestRegistry {
  #blobs = new Set();

  constructor(host, child) {
    /** `127.0.0.1:<port>`, to start a reference with. */
    this.host = host;
    this.child = child;
  }

  async #send(method, address, body, type = 'application/octet-stream') {
    const reply = await fetch(new URL(address, `http://${this.host}`), {
      method,
      body,
      headers: { 'content-type': type },
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${address}: ${reply.status} ${text}`);
    return reply;
  }

  async #blob(repository, mediaType, bytes) {
    const digest = digestOf(bytes);
    if (!this.#blobs.has(repository + digest)) {
      const upload = await this.#send('POST', `/v2/${repository}/blobs/uploads/`);
      await this.#send('PUT', `${upload.headers.get('location')}&digest=${digest}`, bytes);
      this.#blobs.add(repository + digest);
    }
    return { mediaType, digest, size: bytes.length };
  }

  async #manifest(repository, tag, content) {
    const bytes = Buffer.from(JSON.stringify({ schemaVersion: 2, ...content }));
    const digest = digestOf(bytes);
    await this.#send('PUT', `/v2/${repository}/manifests/${tag ?? digest}`, bytes, content.mediaType);
    return { mediaType: content.mediaType, digest, size: bytes.length };
  }

  /**
   * Pushes `path:tag` and returns its digest, which differs from tag to tag. One architecture makes a plain manifest, and
   * several an index. `format` is 'oci' or 'docker'; `layer` is a tar file's bytes; `settings` are such as `Env`.
   */
  async push(name, { architectures = ['amd64'], format = 'docker', layer = EMPTY_TAR, settings = {} } = {}) {
    const [repository, tag] = name.split(':');
    const types = TYPES[format];
    const builds = [];
    for (const architecture of architectures) {
      const platform = { os: 'linux', architecture };
      const rootfs = { type: 'layers', diff_ids: [digestOf(layer)] };
      const config = Buffer.from(
        JSON.stringify({ ...platform, config: settings, history: [{ created_by: name }], rootfs }),
      );
      const build = await this.#manifest(repository, architectures.length === 1 ? tag : undefined, {
        mediaType: types.manifest,
        config: await this.#blob(repository, types.config, config),
        layers: [await this.#blob(repository, types.layer, gzipSync(layer))],
      });
      builds.push({ ...build, platform });
    }
    if (builds.length === 1) return builds[0].digest;
    return (await this.#manifest(repository, tag, { mediaType: types.index, manifests: builds })).digest;
  }

  async stop() {
    if (this.child.exitCode !== null || this.child.signalCode !== null) return;
    this.child.kill('SIGKILL');
    await once(this.child, 'exit');
  }
}

/** Starts a real docker-registry on a free loopback port. Needs 'docker-registry'; call `stop()` in `afterAll`. */
export async function startRegistry() {
  const folder = scratchFolder();
  const host = `127.0.0.1:${await freePort()}`;
  const config = {
    version: '0.1',
    log: { level: 'error', accesslog: { disabled: true } },
    storage: { filesystem: { rootdirectory: path.join(folder, 'data') } },
    http: { addr: host },
  };
  writeFileSync(path.join(folder, 'config.yml'), JSON.stringify(config));
  const child = spawn('docker-registry', ['serve', path.join(folder, 'config.yml')], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const registry = new TestRegistry(host, child);
  for (const deadline = Date.now() + 60_000; child.exitCode === null && Date.now() < deadline; await sleep(50)) {
    const reply = await fetch(`http://${host}/v2/`).catch(() => undefined);
    if (reply?.ok) return registry;
  }
  await registry.stop();
  throw new Error(`docker-registry did not start:\n${log}`);
}
