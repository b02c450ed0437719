// Generators of image references, for property tests.
import fc from 'fast-check';

export const DIGEST = `sha256:${'ab'.repeat(32)}`;
export const pieces = (...units) =>
  fc.array(fc.constantFrom(...units), { maxLength: 9 }).map((parts) => parts.join(''));
export const tags = fc.stringMatching(/^\w[\w.-]{0,20}$/);
export const references = fc.record({
  host: fc.constantFrom('nvcr.io', 'localhost', '127.0.0.1:5000', '[::1]:443', 'Example.COM'),
  separator: fc.constantFrom('/', '#'),
  repository: fc.stringMatching(/^[a-z0-9]{1,6}((\.|_|__|--?|\/)[a-z0-9]{1,6}){0,3}$/),
  tag: fc.option(tags, { nil: undefined }),
  digest: fc.constantFrom(DIGEST, undefined),
});
export const written = ({ host, separator, repository, tag, digest }) =>
  `${host}${separator}${repository}${tag ? `:${tag}` : ''}${digest ? `@${digest}` : ''}`;
