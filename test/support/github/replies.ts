// What a route returns is `{ status = 200, body, headers }`.

export const refuse = (status, message) => ({ status, body: { message } });
export const NOT_FOUND = refuse(404, 'Not Found');
export const NO_CONTENT = { status: 204 };

export const userOf = (login) => ({ login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });

/** The page that a request asks for, with a `Link` header. `wrap` makes the body from its items. */
export function paged({ url, query }, items, wrap = (page) => page) {
  const [size, number] = [Math.min(Number(query.per_page ?? 30), 100), Number(query.page ?? 1)];
  const next = new URL(url);
  next.searchParams.set('page', String(number + 1));
  const headers = number * size < items.length ? { link: `<${next.href}>; rel="next"` } : {};
  return { body: wrap(items.slice((number - 1) * size, number * size)), headers };
}
