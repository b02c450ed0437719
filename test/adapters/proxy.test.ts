// Every caller of the HTTP client, in a process of its own, through a real proxy. All servers are on loopback.
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { buildSync } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';
import path from 'node:path';
import { describeWith } from '../support/needs.ts';
import { ROOT, startNode } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';

const HOST = 'service.test';
const DIGEST = `sha256:${'a'.repeat(64)}`;

/** Calls the named callers and prints what they return. It resolves every name to loopback, so no DNS server is asked. */
const PROGRAM = `
  import dns from 'node:dns';
  import { benchmarkApi } from './src/adapters/benchmark-api.ts';
  import { connectGitHub } from './src/adapters/github/github.ts';
  import { openRegistry } from './src/adapters/registry/client.ts';
  import { downloadTelemetry } from './src/adapters/telemetry.ts';

  const { lookup } = dns;
  dns.lookup = (_, ...rest) => lookup('127.0.0.1', ...rest);
  const [url, ...names] = process.argv.slice(2);
  const image = { registry: new URL(url).host, repository: 'img', tag: 'v1' };
  const callers = {
    github: () => connectGitHub({ repo: 'a/b', token: 'secret', apiUrl: url }).branches.defaultName(),
    registry: () => openRegistry({}).digest(image).then(({ value, error }) => value ?? error.en),
    benchmarks: () => benchmarkApi.benchmarks(url, 'model').then(String),
    telemetry: () => downloadTelemetry(url, 'secret').then(String),
  };
  void Promise.all(names.map((name) => callers[name]().catch(({ message }) => message))).then((results) =>
    console.log(JSON.stringify(results)),
  );
`;

describeWith(['openssl'], 'through a proxy', () => {
  const folder = scratchFolder();
  const [program, key, cert] = ['program.cjs', 'key.pem', 'cert.pem'].map((name) => path.join(folder, name));
  const BODY = '{"default_branch":"main"}';
  const ANSWERS = { github: 'main', registry: DIGEST, benchmarks: BODY, telemetry: BODY };
  const servers = [];
  let secure, plain, proxy, seen, refuse;

  async function listen(server) {
    servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server.address().port;
  }

  beforeAll(async () => {
    const stdin = { contents: PROGRAM, resolveDir: ROOT };
    buildSync({ stdin, bundle: true, platform: 'node', conditions: ['bundle'], outfile: program });
    const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${HOST} -addext subjectAltName=DNS:${HOST}`;
    execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });

    const answer = (_, response) =>
      response.writeHead(200, { 'content-type': 'application/json', 'docker-content-digest': DIGEST }).end(BODY);
    secure = await listen(https.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, answer));
    plain = await listen(http.createServer(answer));

    const forwarder = http.createServer(({ method, url }, response) => {
      seen.push(`${method} ${url}`);
      http.get({ host: '127.0.0.1', port: plain, agent: false }, (reply) => reply.pipe(response));
    });
    forwarder.on('connect', ({ url, headers }, client) => {
      seen.push(`CONNECT ${url} ${headers['proxy-authorization'] ?? ''}`.trim());
      client.on('error', () => {});
      if (refuse) return void refuse(client);
      const upstream = connect(secure, '127.0.0.1').on('error', () => client.destroy());
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(upstream).pipe(client);
    });
    proxy = `127.0.0.1:${await listen(forwarder)}`;
  });
  beforeEach(() => void ([seen, refuse] = [[], undefined]));
  afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

  async function call(names, env, url = `https://${HOST}:${secure}`) {
    const result = await startNode([program, url, ...names], folder, { NODE_EXTRA_CA_CERTS: cert, ...env }).done;
    expect(result.stderr).toBe('');
    return result.json();
  }

  test.each(Object.keys(ANSWERS))('%s honours HTTPS_PROXY', async (name) => {
    expect(await call([name], { HTTPS_PROXY: `http://${proxy}` })).toEqual([ANSWERS[name]]);
    expect(seen).toEqual([`CONNECT ${HOST}:${secure}`]);
  });

  test('https_proxy may have a login and no scheme', async () => {
    expect(await call(['github'], { https_proxy: `me:word@${proxy}` })).toEqual(['main']);
    expect(seen).toEqual([`CONNECT ${HOST}:${secure} Basic ${btoa('me:word')}`]);
  });

  test.each(['HTTP_PROXY', 'http_proxy'])('plain HTTP goes to %s without a tunnel', async (variable) => {
    const url = `http://${HOST}:${plain}`;
    const results = await call(['benchmarks', 'telemetry'], { [variable]: `http://${proxy}` }, url);
    expect(results).toEqual([BODY, 'the token is sent only over https']);
    expect(seen).toEqual([`GET ${url}/benchmarks?model=model`]);
  });

  test.each([{ NO_PROXY: `other.test,${HOST}` }, { no_proxy: '.test' }, { NO_PROXY: '*' }])(
    'all callers go direct with %j',
    async (env) => {
      expect(await call(Object.keys(ANSWERS), { HTTPS_PROXY: proxy, ...env })).toEqual(Object.values(ANSWERS));
      expect(seen).toEqual([]);
    },
  );

  test('loopback is never proxied', async () => {
    expect(await call(['telemetry'], { HTTP_PROXY: proxy }, `http://127.0.0.1:${plain}`)).toEqual([BODY]);
    expect(seen).toEqual([]);
  });

  test("a proxy's refusal is reported with its status", async () => {
    refuse = (client) => client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    const [message] = await call(['telemetry'], { HTTPS_PROXY: `me:word@${proxy}` });
    expect(message).toContain('407');
    expect(message).not.toMatch(/word|secret|service\.test/);
  });

  test('a proxy that closes the connection is asked once', async () => {
    refuse = (client) => client.end();
    const [message] = await call(['telemetry'], { HTTPS_PROXY: proxy });
    expect([message, seen.length]).toEqual([expect.stringContaining('proxy'), 1]);
  }, 25_000);

  test('an unusable proxy address is named and not quoted', async () => {
    const results = await call(['registry', 'telemetry'], { HTTPS_PROXY: `socks5://me:word@${proxy}` });
    expect(results).toEqual(Array(2).fill(expect.stringContaining('HTTPS_PROXY is not an http or https address')));
    expect(results.join()).not.toContain('word');
  });
});
