import { once } from 'node:events';
import { createServer } from 'node:http';

const servers = [];

/** A loopback server that records its requests. `handle` gets each with `path`, `query` and `reply(status, body, headers)`. */
export async function serve(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    const { pathname: path, searchParams: query } = new URL(request.url, 'http://localhost');
    const reply = (status, body = '', headers = {}) =>
      response
        .writeHead(status, headers)
        .end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
    const seen = { method: request.method, url: request.url, path, query, headers: request.headers, reply };
    requests.push(seen);
    void handle(seen);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  servers.push(server);
  return { host: `127.0.0.1:${server.address().port}`, requests };
}

export function closeServers() {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
}

/** Answers a request with the real registry's reply. */
export async function forward(registry, { method, url, headers, reply }, dropped = []) {
  const real = await fetch(`http://${registry.host}${url}`, { method, headers: { accept: headers.accept ?? '*/*' } });
  const kept = [...real.headers].filter(([name]) => !dropped.includes(name));
  reply(real.status, Buffer.from(await real.arrayBuffer()), Object.fromEntries(kept));
}

/** The real registry behind a front that pages its tag lists, as hosted registries do and docker-registry 2.8 does not. */
export function paged(registry, size) {
  return serve(async (request) => {
    if (!request.path.endsWith('/tags/list')) return forward(registry, request);
    const real = await fetch(`http://${registry.host}${request.path}`);
    if (!real.ok) return request.reply(real.status);
    const rest = (await real.json()).tags.sort().filter((tag) => tag > (request.query.get('last') ?? ''));
    const link = rest.length > size ? { link: `<${request.path}?last=${rest[size - 1]}&n=${size}>; rel="next"` } : {};
    return request.reply(200, { tags: rest.slice(0, size) }, link);
  });
}
