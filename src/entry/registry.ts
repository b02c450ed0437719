import { openRegistry } from '../adapters/registry/client.ts';
import { toResult, UsageError } from '../core/failures.ts';
import { openSettings } from '../plan/open.ts';
import type { Context } from '../ports/context.ts';
import type { Registry } from '../ports/registry.ts';

/** `token-services` is read from the base, so that checking someone's change can't send them your login. */
export function registryOf(context: Context, base?: string): Registry {
  const revision = (): string | undefined => base ?? toResult(UsageError, () => context.git.defaultBase()).value;
  return openRegistry(process.env, { tokenServices: () => openSettings(context, revision())['token-services'] });
}
