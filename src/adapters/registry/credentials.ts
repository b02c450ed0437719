import { homedir } from 'node:os';
import path from 'node:path';
import { parseJson } from '../../core/json.ts';
import { isMap, valueAt, type Value } from '../../core/values.ts';
import { DOCKER_HUB, parseImage } from '../../project/image.ts';
import { localFiles } from '../files.ts';
import { RegistryError } from './http.ts';

const MAX_FILE_BYTES = 2 ** 20;
const HELPER_DEADLINE_MS = 15_000;
/** The key that `docker login` uses for Docker Hub. */
const HUB_SERVER = 'https://index.docker.io/v1/';

/** Docker's keys are host names or whole URLs. */
function registryOf(server: string): string | undefined {
  const { value: image } = parseImage(`${server.replace(/^https?:\/\//, '').replace(/\/.*/, '')}/any`);
  return image?.explicitRegistry ? image.registry : undefined;
}

function entryFor(map: Value | undefined, registry: string): Value | undefined {
  return isMap(map) ? Object.entries(map).find(([server]) => registryOf(server) === registry)?.[1] : undefined;
}

function basic(user: Value | undefined, password: Value | undefined): string | undefined {
  if (typeof user !== 'string' || typeof password !== 'string') return undefined;
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

function readConfig(env: NodeJS.ProcessEnv): Value | undefined {
  const file = path.join(env.DOCKER_CONFIG || path.join(env.HOME ?? homedir(), '.docker'), 'config.json');
  try {
    const bytes = localFiles('.').read(file, MAX_FILE_BYTES);
    return bytes?.length ? (parseJson(file, bytes) as Value) : undefined;
  } catch {
    // The parser's message would quote the file, passwords included.
    throw new RegistryError({ en: `${file} can't be read as JSON`, zh: `无法将 ${file} 读取为 JSON` });
  }
}

/** Undefined when the helper is missing or has no login for the host. */
async function askHelper(helper: string, registry: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const { execa } = await import('execa');
  const input = registry === DOCKER_HUB ? HUB_SERVER : registry;
  try {
    const options = { input, env, timeout: HELPER_DEADLINE_MS, maxBuffer: MAX_FILE_BYTES };
    const login = JSON.parse((await execa(`docker-credential-${helper}`, ['get'], options)).stdout) as Value;
    return basic(valueAt(login, 'Username'), valueAt(login, 'Secret'));
  } catch {
    return undefined;
  }
}

/** The Authorization header for what `docker login` stored for exactly this host. */
export async function loginFor(registry: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const config = readConfig(env);
  const entry = entryFor(valueAt(config, 'auths'), registry);
  const helper = entryFor(valueAt(config, 'credHelpers'), registry) ?? (entry && valueAt(config, 'credsStore'));
  const stored = typeof helper === 'string' && /^[\w.-]+$/.test(helper) && (await askHelper(helper, registry, env));
  if (stored) return stored;
  const auth = valueAt(entry, 'auth');
  if (typeof auth === 'string' && auth !== '') return `Basic ${auth}`;
  return basic(valueAt(entry, 'username'), valueAt(entry, 'password'));
}
