import pLimit from 'p-limit';
import { ownValue } from '../../core/values.ts';
import { DOCKER_HUB } from '../../project/image.ts';
import { isLoopback, type HttpReply } from '../http.ts';
import { loginFor } from './credentials.ts';
import { parseChallenges } from './headers.ts';
import { invalidReply, jsonOf, RegistryError, nextAddress, statusError, send, type RegistryRequest } from './http.ts';

const REQUESTS_AT_ONCE = 6;
const HUB_API = 'registry-1.docker.io';
const HUB_TOKENS = 'auth.docker.io';

type RequestOptions = Pick<RegistryRequest, 'method' | 'accept'>;

/** Where a registry's API is. Throws for a host that the reference grammar allows and URLs do not, such as port 99999. */
export function apiOf(registry: string): URL {
  const address = `https://${registry === DOCKER_HUB ? HUB_API : registry}/v2/`;
  if (URL.canParse(address)) return new URL(address);
  throw new RegistryError({ en: `${registry} is not a usable address`, zh: `${registry} 不是可用的地址` });
}

/** Whether a token service may see the registry's login without a setting. A reply must not be able to leak a password. */
export function isOwnRealm(registry: string, realm: URL): boolean {
  return realm.host === apiOf(registry).host || (registry === DOCKER_HUB && realm.host === HUB_TOKENS);
}

/** Sends the requests to one registry. It remembers its scheme, a token for each repository, and any lasting error. */
export class RegistrySession {
  private readonly limit = pLimit(REQUESTS_AT_ONCE);
  private readonly authorizations = new Map<string, string>();
  private api: URL;
  private lastingError?: RegistryError;
  /** The token service that was asked without the login. */
  private foreignHost?: string;

  constructor(
    private readonly registry: string,
    private readonly env: NodeJS.ProcessEnv,
    private readonly deadlineMs: number,
    private readonly tokenServices: () => Record<string, string>,
  ) {
    this.api = apiOf(registry);
  }

  /** `resource` is such as `tags/list`, or a page's address. Undefined for a 404. */
  request(repository: string, resource: string | URL, options: RequestOptions = {}): Promise<HttpReply | undefined> {
    return this.limit(async () => {
      if (this.lastingError) throw this.lastingError;
      try {
        const attempt = (): Promise<HttpReply> => this.sendAuthorized(repository, resource, options);
        let reply = await attempt();
        // This also renews a token that has expired.
        if (reply.status === 401 && (await this.authorize(repository, reply))) reply = await attempt();
        if (reply.status >= 500) reply = await attempt();
        if (reply.status === 404) return undefined;
        if (reply.status !== 200) throw await this.refusal(reply);
        return reply;
      } catch (error) {
        if (error instanceof RegistryError && error.lasting) this.lastingError = error;
        throw error;
      }
    });
  }

  private async refusal(reply: HttpReply): Promise<RegistryError> {
    const { registry, foreignHost } = this;
    if (![401, 403].includes(reply.status) || !foreignHost || !(await loginFor(registry, this.env)))
      return statusError(reply);
    const setting = `\`token-services: { ${registry}: ${foreignHost} }\``;
    return new RegistryError({
      en: `${registry} refused access, and your login was not sent to its token service; if you trust that host, set ${setting} on the base branch`,
      zh: `${registry} 拒绝访问，且你的登录凭据未发送给它的令牌服务；如果信任该主机，请在目标分支上设置 ${setting}`,
    });
  }

  private async sendAuthorized(
    repository: string,
    resource: string | URL,
    options: RequestOptions,
  ): Promise<HttpReply> {
    const url = resource instanceof URL ? resource : new URL(`${this.api.href}${repository}/${resource}`);
    const authorization = url.origin === this.api.origin ? this.authorizations.get(repository) : undefined;
    try {
      return await send(url, { ...options, authorization, deadlineMs: this.deadlineMs });
    } catch (error) {
      // As Docker does, fall back to plain HTTP for a registry on loopback.
      const mayBePlain = url.protocol === 'https:' && isLoopback(url) && typeof resource === 'string';
      if (!mayBePlain || !(error instanceof RegistryError) || error.lasting) throw error;
      this.api = new URL(`http://${url.host}/v2/`);
      return this.sendAuthorized(repository, resource, options);
    }
  }

  private async authorize(repository: string, denied: HttpReply): Promise<boolean> {
    if (denied.url.origin !== this.api.origin) return false;
    const challenges = parseChallenges(denied.headers.get('www-authenticate') ?? '');
    const bearer = challenges.find(({ scheme }) => scheme === 'bearer');
    const authorization = bearer
      ? await this.token(repository, bearer.parameters)
      : challenges.some(({ scheme }) => scheme === 'basic') && (await loginFor(this.registry, this.env));
    if (authorization) this.authorizations.set(repository, authorization);
    return Boolean(authorization);
  }

  private async token(repository: string, parameters: Map<string, string>): Promise<string> {
    const url = nextAddress(this.api, parameters.get('realm') ?? '');
    const service = parameters.get('service');
    if (service !== undefined) url.searchParams.set('service', service);
    // Ignore the challenge's scope: with it, one registry could request push rights at another.
    url.searchParams.set('scope', `repository:${repository}:pull`);
    const isTrusted = isOwnRealm(this.registry, url) || ownValue(this.tokenServices(), this.registry) === url.host;
    this.foreignHost = isTrusted ? undefined : url.host;
    const authorization = isTrusted ? await loginFor(this.registry, this.env) : undefined;
    const reply = await send(url, { authorization, deadlineMs: this.deadlineMs });
    if (reply.status !== 200) throw await this.refusal(reply);
    const { token, access_token: accessToken } = jsonOf(reply);
    const granted = token || accessToken;
    if (typeof granted !== 'string') throw invalidReply(reply);
    return `Bearer ${granted}`;
  }
}
