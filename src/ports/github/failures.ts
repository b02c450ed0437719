import { InputError, ServiceError } from '../../core/failures.ts';

/** GitHub understood the request and said no. Nothing was changed. */
export class GitHubRefusal extends InputError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** A request that must not be sent twice got no clear answer. It may have taken effect: look before trying again. */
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
