import type { Variables } from '../../project/variables.ts';
import { volumesOf } from '../drivers/slurm.ts';
import { containerVariables } from '../launch/host-environment.ts';
import { shellLine, type Assignment } from '../launch/launch.ts';
import { HAS_AMD, HAS_NVIDIA } from '../runtimes/on-node.ts';
import { runtimeOf } from '../runtimes/table.ts';

export type ProbePlace = 'node' | 'container';

/** Slurm or the runtime gives these other values on purpose. */
const REPLACED = /^(HOME|TMPDIR|GITHUB_WORKSPACE|SLURM_\w+|\w+_VISIBLE_DEVICES)$/;

/** What the probe prints, as `probe <place> <key> <value>`. */
export function readProbe(log: string, place: ProbePlace): Map<string, string> {
  const lines = log.matchAll(new RegExp(`^probe ${place} (\\S+) (.*)$`, 'gm'));
  return new Map(Array.from(lines, ([, key = '', value = '']) => [key, value]));
}

/** A script that reports what a job sees at one place. It starts in the workspace. */
export function probeScript(assignment: Assignment, env: Variables, place: ProbePlace): string {
  const { program, version } = runtimeOf(assignment.target);
  const volumes = volumesOf(assignment).map(({ source, mount }, index) => {
    const file = shellLine([place === 'node' ? source : mount]);
    return `say volume-${index} "$(if [ -w ${file} ]; then echo writable; elif [ -r ${file} ]; then echo read-only; else echo missing; fi)"`;
  });
  // The script is a file, so a secret is not written into it.
  const { secrets } = assignment.plan.settings.launch;
  const variables = containerVariables(env, assignment)
    .filter((name) => !REPLACED.test(name))
    .map((name) => {
      const test = secrets.includes(name)
        ? `-n "\${${name}+set}"`
        : `"\${${name}-unset}" = ${shellLine([env[name] ?? ''])}`;
      return `[ ${test} ] || sweepgate_differ="$sweepgate_differ ${name}"`;
    });
  return `say() { echo "probe ${place} $1 $2"; }
say name "\${SLURMD_NODENAME:-$(uname -n)}"
say arch "$(uname -m)"
say workspace "$(touch written-in-${place} && echo writable)"
${place === 'node' ? `say runtime "$(${program} ${version} 2>/dev/null | head -n 1)"` : ''}
if ${HAS_NVIDIA}; then say gpus "$(nvidia-smi -L 2>/dev/null | grep -c '^GPU')"
elif ${HAS_AMD}; then say gpus "$(ls /dev/dri | grep -c '^renderD')"
fi
${volumes.join('\n')}
sweepgate_differ=
${variables.join('\n')}
say variables "$sweepgate_differ"
`;
}
