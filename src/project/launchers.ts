import path from 'node:path';
import { DRIVER_RUNS, type DriverName, type Launcher } from '#schemas/project/settings/launch.schema.ts';
import { ownValue } from '../core/values.ts';
import type { RunnerGroup } from './runners/runners.ts';
import type { Settings } from './settings/settings.schema.ts';

/** The launch settings that hold for one framework on one cluster. */
export interface ChosenLauncher extends Launcher {
  driver: DriverName;
  runtime: NonNullable<Launcher['runtime']>;
  runs: (typeof DRIVER_RUNS)[DriverName];
}

export function launcherOf(settings: Settings, cluster: string | undefined, framework: string): ChosenLauncher {
  const own = ownValue(settings.clusters, cluster ?? '');
  const chosen = { ...settings.launch, ...own, ...ownValue(own?.frameworks, framework) };
  const { driver = 'process', runtime = 'enroot', command, container, srtctl } = chosen;
  return { driver, runtime, runs: DRIVER_RUNS[driver], command, container, srtctl };
}

export const withRunnerFamily = (command: string[], family: string): string[] =>
  command.map((word) => word.replaceAll('{runner}', () => family));

/** The command that a group of runners starts for a framework: the launcher, or the hook that prepares a recipe. */
export function commandOn(settings: Settings, { cluster, family }: RunnerGroup, framework: string): string[] {
  const { runs, command = [], srtctl } = launcherOf(settings, cluster, framework);
  return runs === 'command' ? withRunnerFamily(command, family) : (srtctl?.prepare ?? []);
}

const INTERPRETER = /^(.*\/)?(env|(ba|da|z)?sh|python[\d.]*|node)$/;
const FLAG_OR_VARIABLE = /^[-+]|=/;
/** A shell's `-o` takes a value, as in `-euo pipefail`. */
const FLAG_WITH_VALUE = /^[-+][a-z]*o$/i;
const SCRIPT = /^[\w.][\w./{}-]*\.(sh|bash|py|[cm]?js|slurm|sbatch)$/;

/** The project's file that a command runs: `./launch.sh`, or the script in `bash -eu runners/launch.sh`. */
export function scriptOf([program = '', ...args]: string[]): string | undefined {
  if (program.includes('/') && !path.isAbsolute(program)) return path.posix.normalize(program);
  const comesBefore = (word: string, index: number): boolean =>
    INTERPRETER.test(word) || FLAG_OR_VARIABLE.test(word) || FLAG_WITH_VALUE.test(args[index - 1] ?? '');
  // What follows another program's flags may be a flag's value, or a file in a container.
  const script = INTERPRETER.test(program) ? args.find((word, index) => !comesBefore(word, index)) : args[0];
  return script !== undefined && SCRIPT.test(script) ? path.posix.normalize(script) : undefined;
}

/** Whatever in a command may be a path from the project root, also after `=` and within a shell's `-c` text. */
export function pathsIn(command: string[]): string[] {
  const words = command.flatMap((word) => [word, ...word.split(/[\s='";&|()<>]+/)]);
  const paths = words.map((word) => path.posix.normalize(word));
  return [...new Set(paths)].filter((word) => !word.startsWith('/') && word.length < 4096);
}

/** The file of the setting `results.process`, from the project root. */
export const resultScriptIn = ({ results }: Settings): string | undefined =>
  results.process && (scriptOf(results.process) ?? results.processing.script);
