declare const SWEEPGATE_VERSION: string;

/** Set by the build, from package.json. */
export const VERSION = SWEEPGATE_VERSION;
