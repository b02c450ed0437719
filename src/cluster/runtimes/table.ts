import type { LaunchTarget } from '../launch/target.ts';
import { apptainer } from './apptainer.ts';
import { docker, podman } from './docker.ts';
import { enroot } from './enroot.ts';
import type { ContainerRuntime } from './runtime.ts';

const RUNTIMES: Record<LaunchTarget['runtime'], ContainerRuntime> = { enroot, apptainer, docker, podman };

export const runtimeOf = ({ runtime }: Pick<LaunchTarget, 'runtime'>): ContainerRuntime => RUNTIMES[runtime];
