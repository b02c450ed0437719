/** The name of a pull request's dispatched sweep, by which it is found again. */
export const sweepName = (pullRequest: number): string => `PR ${pullRequest} sweep`;

export const sweptPull = (runTitle: string): number | undefined =>
  Number(/\bPR (\d{1,9}) sweep\b/.exec(runTitle)?.[1]) || undefined;
