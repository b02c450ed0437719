import type { LaunchTarget } from '../launch/target.ts';
import { enroot } from './enroot.ts';
import type { ContainerRuntime } from './runtime.ts';

const RUNTIMES: Record<LaunchTarget['runtime'], ContainerRuntime> = { enroot };

export const runtimeOf = ({ runtime }: LaunchTarget): ContainerRuntime => RUNTIMES[runtime];
