import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { openRegistry } from '../../src/adapters/registry/client.ts';
import { nextPage, parseChallenges } from '../../src/adapters/registry/headers.ts';
import { nextAddress } from '../../src/adapters/registry/http.ts';
import { apiOf, isOwnRealm } from '../../src/adapters/registry/session.ts';
import { parseImage } from '../../src/project/image.ts';
import { describeWith } from '../support/needs.ts';
import { freePort, startRegistry } from '../support/registry.ts';
import { Repo } from '../support/repo.ts';
import { scratchFolder } from '../support/scratch.ts';
import { closeServers, forward, paged, serve } from '../support/registry-front.ts';

const image = (host, name = 'bench/img:v1') => parseImage(`${host}/${name}`).value;
const found = (value) => ({ value });
const unknown = (words) => ({
  error: { en: expect.stringContaining(words), zh: expect.any(String) },
});
const LOGIN = Buffer.from('maintainer:secret').toString('base64');

function client(config = {}, deadlineMs) {
  const folder = scratchFolder();
  writeFileSync(path.join(folder, 'config.json'), typeof config === 'string' ? config : JSON.stringify(config));
  return openRegistry({ DOCKER_CONFIG: folder, PATH: `${helpers}:${process.env.PATH}` }, { deadlineMs });
}
const helpers = scratchFolder();

afterEach(closeServers);

describeWith(['docker-registry'], 'against a real registry', () => {
  let registry, digest;
  beforeAll(async () => {
    registry = await startRegistry();
    digest = await registry.push('bench/img:v1');
  });
  afterAll(() => registry.stop());

  /** The registry behind the bearer flow. `grant` gives the token service's reply. */
  async function guarded(grant, realmHost) {
    const front = await serve((request) => {
      if (request.path === '/token') return request.reply(...grant(request));
      if (request.headers.authorization === 'Bearer good') return forward(registry, request);
      const challenge = `Bearer realm="http://${realmHost ?? front.host}/token",service="a,b",scope="repository:x:pull,push"`;
      return request.reply(401, '', { 'www-authenticate': challenge });
    });
    return front;
  }
  const forLogin = ({ headers }) => [200, { token: headers.authorization === `Basic ${LOGIN}` ? 'good' : 'useless' }];

  test.each([
    ['oci', ['arm64']],
    ['oci', ['amd64', 'arm64']],
    ['docker', ['arm64']],
    ['docker', ['amd64', 'arm64']],
  ])('reads a %s image for %j', async (format, architectures) => {
    const name = `bench/types:${format}-${architectures.length}`;
    const pushed = await registry.push(name, { format, architectures });
    expect(await client().digest(image(registry.host, name))).toEqual(found(pushed));
    expect(await client().architectures(image(registry.host, `bench/types@${pushed}`))).toEqual(found(architectures));
  });

  test('knows an absent tag, digest and repository', async () => {
    for (const name of ['bench/img:v2', 'bench/img', `bench/img:v1@sha256:${'0'.repeat(64)}`, 'bench/none:v1'])
      expect(await client().digest(image(registry.host, name))).toEqual({ value: undefined });
    expect(await client().tags(image(registry.host, 'bench/none'))).toEqual({ value: undefined });
  });

  test('asks once, and with HEAD, which Docker Hub does not count', async () => {
    const front = await serve((request) => forward(registry, request));
    const asked = client();
    await Promise.all([1, 2, 3].map(() => asked.digest(image(front.host))));
    expect(front.requests.map(({ method }) => method)).toEqual(['HEAD']);
  });

  test('hashes the manifest where no digest is stated', async () => {
    const front = await serve((request) => forward(registry, request, ['docker-content-digest']));
    expect(await client().digest(image(front.host))).toEqual(found(digest));
  });

  test('follows every page of a tag list', async () => {
    const tags = ['a', 'b', 'c', 'd', 'e'];
    for (const tag of tags) await registry.push(`bench/paged:${tag}`);
    const front = await paged(registry, 2);
    expect(await client().tags(image(front.host, 'bench/paged'))).toEqual(found(tags));
    expect(front.requests).toHaveLength(3);
  });

  test.each(['token', 'access_token'])('gets an anonymous `%s` for pulling only, and keeps it', async (field) => {
    const front = await guarded(() => [200, { [field]: 'good' }]);
    const asked = client();
    expect(await asked.digest(image(front.host))).toEqual(found(digest));
    expect(await asked.architectures(image(front.host))).toEqual(found(['amd64']));
    const grants = front.requests.filter(({ path }) => path === '/token');
    expect(grants.map(({ query }) => Object.fromEntries(query))).toEqual([
      { service: 'a,b', scope: 'repository:bench/img:pull' },
    ]);
  });

  test("logs in with each form in Docker's config file", async () => {
    const { host } = await guarded(forLogin);
    const script = `#!/bin/sh\n[ "$(cat)" = ${host} ] && echo '{"Username":"maintainer","Secret":"secret"}'\n`;
    writeFileSync(path.join(helpers, 'docker-credential-test'), script, { mode: 0o755 });
    for (const config of [
      { auths: { [host]: { auth: LOGIN } } },
      { auths: { [`https://${host}/v1/`]: { username: 'maintainer', password: 'secret' } } },
      { auths: { [host]: {} }, credsStore: 'test' },
      { auths: { [host]: { auth: LOGIN } }, credsStore: 'absent' },
      { credHelpers: { [host]: 'test' } },
    ])
      expect(await client(config).digest(image(host))).toEqual(found(digest));
  });

  test('a token that grants nothing proves no absence', async () => {
    const { host } = await guarded(forLogin);
    expect(await client({ auths: { '127.0.0.1:1': { auth: LOGIN } } }).digest(image(host))).toEqual(
      unknown('denied access'),
    );
  });

  test('a broken config file is named and not quoted', async () => {
    const { host } = await guarded(forLogin);
    const answer = await client(`{"auths": ${LOGIN}`).digest(image(host));
    expect(answer).toEqual(unknown('config.json'));
    expect(JSON.stringify(answer)).not.toContain(LOGIN.slice(0, 6));
  });

  test('a token service on another host gets no password', async () => {
    const other = await serve(({ reply }) => reply(200, { token: 'good' }));
    const { host } = await guarded(forLogin, other.host);
    const auths = { [host]: { auth: LOGIN }, [other.host]: { auth: LOGIN } };
    expect(await client({ auths }).digest(image(host))).toEqual(found(digest));
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test("it gets the login only if the base branch's settings name it, and the refusal says how", async () => {
    const other = await serve((request) => request.reply(...forLogin(request)));
    const { host } = await guarded(forLogin, other.host);
    const docker = new Repo().write('config.json', JSON.stringify({ auths: { [host]: { auth: LOGIN } } }));
    const repo = Repo.example().replace(
      'configs/example-master.yaml',
      'example.com/toy/engine:v1.0.0',
      `${host}/bench/img:v1.0.0`,
    );
    repo.commit();
    const status = async () => {
      const { json } = await repo.start(['outdated', 'toy-fp8-local-single', '--format', 'json'], {
        DOCKER_CONFIG: docker.dir,
      }).done;
      return JSON.stringify(json());
    };
    repo.append('configs/sweepgate.yaml', `token-services: { '${host}': '${other.host}' }\n`);
    expect(await status()).toContain(`set \`token-services: { ${host}: ${other.host} }\` on the base branch`);
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
    repo.commit();
    expect(await status()).not.toContain('unchecked');
  });

  test('Basic authentication does not follow a redirect to blob storage', async () => {
    const storage = await serve((request) => forward(registry, request));
    const { host } = await serve((request) => {
      if (request.headers.authorization !== `Basic ${LOGIN}`)
        return request.reply(401, '', { 'www-authenticate': 'Basic realm="x"' });
      if (request.path.includes('/blobs/'))
        return request.reply(307, '', { location: `http://${storage.host}${request.url}` });
      return forward(registry, request);
    });
    expect(await client({ auths: { [host]: { auth: LOGIN } } }).architectures(image(host))).toEqual(found(['amd64']));
    expect(storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test('one server error is retried', async () => {
    const front = await serve((request) =>
      front.requests.length === 1 ? request.reply(502) : forward(registry, request),
    );
    expect(await client().digest(image(front.host))).toEqual(found(digest));
  });
});

describe('no answer is not absence', () => {
  test.each([
    ['rate-limiting', ({ reply }) => reply(429)],
    ['HTTP 503', ({ reply }) => reply(503)],
    ['denied access', ({ reply }) => reply(403)],
    ["not a registry's", ({ reply }) => reply(200, '<html>Sign in</html>')],
    ['too many times', ({ reply, url }) => reply(302, '', { location: url })],
    ['more than 16 MiB', ({ reply }) => reply(200, Buffer.alloc(17 * 2 ** 20))],
  ])('%s', async (words, handle) => {
    const { host } = await serve(handle);
    for (const question of ['digest', 'architectures', 'tags'])
      expect(await client()[question](image(host))).toEqual(unknown(words));
  });

  test('a closed port, and one that is none', async () => {
    expect(await client().digest(image(`127.0.0.1:${await freePort()}`))).toEqual(unknown('ECONNREFUSED'));
    expect(await client().digest(image('127.0.0.1:99999'))).toEqual(unknown('not a usable address'));
  });

  test('a silent registry meets the deadline', async () => {
    const { host } = await serve(() => {});
    expect(await client({}, 300).digest(image(host))).toEqual(unknown('did not answer in 0.3 s'));
  });

  test('a rate-limiting registry is left alone', async () => {
    const { host, requests } = await serve(({ reply }) => reply(429));
    const asked = client();
    for (const tag of ['a', 'b', 'c']) await asked.digest(image(host, `bench/img:${tag}`));
    expect(requests).toHaveLength(1);
  });

  test('a tag list that goes in circles is no list', async () => {
    const { host } = await serve(({ reply, path }) => reply(200, { tags: ['v1'] }, { link: `<${path}>; rel="next"` }));
    expect(await client().tags(image(host))).toEqual(unknown('whole tag list'));
  });
});

describe('addresses and headers', () => {
  test.each(['ubuntu', 'docker.io/ubuntu', 'index.docker.io#library/ubuntu', 'registry-1.docker.io/ubuntu'])(
    '%s is on Docker Hub',
    (name) => {
      const { registry, repository } = parseImage(name).value;
      expect(apiOf(registry).href + repository).toBe('https://registry-1.docker.io/v2/library/ubuntu');
    },
  );

  test("only Docker Hub's login goes to Docker Hub's token service", () => {
    expect(isOwnRealm('docker.io', new URL('https://auth.docker.io/token'))).toBe(true);
    expect(isOwnRealm('example.com', new URL('https://auth.docker.io/token'))).toBe(false);
  });

  test('a remote registry leads neither to plain HTTP nor to this machine', () => {
    const from = new URL('https://example.com/v2/');
    expect(nextAddress(from, '/next').href).toBe('https://example.com/next');
    for (const address of ['http://example.com/', 'https://localhost/', 'http://127.0.0.1/', 'data:,x', 'https://'])
      expect(() => nextAddress(from, address)).toThrow('not a remote HTTPS');
  });

  test('any quoted value survives a challenge', () => {
    fc.assert(
      fc.property(fc.string(), fc.string(), (realm, scope) => {
        const quoted = (text) => `"${text.replace(/["\\]/g, '\\$&')}"`;
        const [basic, bearer] = parseChallenges(`Basic realm=x, Bearer Realm=${quoted(realm)},scope=${quoted(scope)}`);
        expect([basic.scheme, bearer.scheme]).toEqual(['basic', 'bearer']);
        expect(Object.fromEntries(bearer.parameters)).toEqual({ realm, scope });
      }),
    );
  });

  test('the next page is found among any other text', () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'<>;," =a'.split('')) }), (noise) => {
        expect(nextPage(`${noise}, </a>; rel="prev", </b?last=x,y>; rel=next`)).toBe('/b?last=x,y');
      }),
    );
  });
});
