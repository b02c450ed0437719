import { InputError, ServiceError } from '../../core/failures.ts';

/** GitHub refused the request with a 4xx status. Nothing was changed. */
export class GitHubRefusal extends InputError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** A request that must not be sent twice got no clear reply. It may have taken effect, so check before a retry. */
export class UnconfirmedRequest extends ServiceError {}

/** Undefined when GitHub refuses with one of these statuses. */
export async function unlessRefused<T>(request: Promise<T>, ...statuses: number[]): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof GitHubRefusal && statuses.includes(error.status)) return undefined;
    throw error;
  }
}
