import { isVariableName, type Variables } from '../../project/variables.ts';
import type { Assignment } from './launch.ts';

export type HostEnvironment = Readonly<Record<string, string | undefined>>;

const words = (...lines: string[]): Set<string> => new Set(lines.flatMap((line) => line.split(' ')));

/** These describe the runner's machine, and mean nothing in a container. */
const OF_THE_MACHINE = words(
  'HOME PATH USER LOGNAME SHELL LANG LANGUAGE TMPDIR LD_LIBRARY_PATH SSL_CERT_FILE SSL_CERT_DIR',
  'XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_RUNTIME_DIR SLURM_CONF SLURM_CONF_SERVER',
  'APPTAINER_CACHEDIR APPTAINER_TMPDIR DOCKER_CONFIG DOCKER_HOST REGISTRY_AUTH_FILE',
);
const isOfTheMachine = (name: string): boolean => OF_THE_MACHINE.has(name) || /^(LC|ENROOT)_[A-Z_]+$/.test(name);

const FOR_THE_JOB = words(
  'TZ HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy',
  'HF_HOME HF_HUB_CACHE CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES',
);

/** The host's variables that any program of ours may see: an allow-list, which `named` extends. */
export function inherited(host: HostEnvironment, named: readonly string[] = []): Variables {
  const allowed = (name: string): boolean => isOfTheMachine(name) || FOR_THE_JOB.has(name) || named.includes(name);
  return Object.fromEntries(
    Object.entries(host).flatMap(([name, value]) => (value !== undefined && allowed(name) ? [[name, value]] : [])),
  );
}

/** The names of those of a job's variables that win over its image's. `PATH` never does, as it is for finding `srun`. */
export function containerVariables(env: Variables, { host, plan }: Assignment): string[] {
  const isRunners = (name: string): boolean =>
    isOfTheMachine(name) && env[name] === host[name] && !plan.settings.launch['pass-env'].includes(name);
  return Object.keys(env).filter((name) => isVariableName(name) && name !== 'PATH' && !isRunners(name));
}
