import type { DriverName } from '../../project/settings/launch.schema.ts';
import type { LaunchTarget } from '../launch/target.ts';
import type { Driver } from './driver.ts';
import { processDriver } from './process.ts';
import { slurmDriver } from './slurm.ts';
import { srtctlDriver } from './srtctl/driver.ts';

const DRIVERS: Record<DriverName, Driver> = { process: processDriver, slurm: slurmDriver, srtctl: srtctlDriver };

export const driverOf = ({ driver }: LaunchTarget): Driver => DRIVERS[driver];
