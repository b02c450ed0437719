export type Variables = Record<string, string>;

/** A pattern for the variables by which a job is found, watched and cleaned up, and those of GitHub. No file may set them. */
export const OWN_VARIABLES = 'RESULT_FILENAME|RUNNER_NAME|SLURM_CONF|SLURM_CLUSTERS|SWEEPGATE_.*|GITHUB_.*';
/** A config may not set these either: with them, a pull request could change what the runner executes. */
const RESERVED = new RegExp(`^(${OWN_VARIABLES}|PATH|BASH_ENV|NODE_OPTIONS|LD_.*)$`);

export const isReservedVariable = (name: string): boolean => RESERVED.test(name);

/** Linux refuses to start a program with a NAME=value of 128 KiB or more. */
export const isTooLong = (name: string, value: string): boolean => Buffer.byteLength(`${name}=${value}`) >= 2 ** 17;

export const isVariableName = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name);

/** The variable of a field whose row in the field table names none: `max-seqs` gives `MAX_SEQS`. */
export const defaultVariableOf = (field: string): string => field.replaceAll('-', '_').toUpperCase();
