import path from 'node:path';
import type { LaunchDir } from '../../launch/launch.ts';

export const cloneOf = ({ folder }: LaunchDir): string => path.join(folder, 'srt-slurm');
export const clusterFileOf = (dir: LaunchDir): string => path.join(cloneOf(dir), 'srtslurm.yaml');
/** For a recipe that is not submitted as the repository has it. */
export const recipeFileOf = ({ folder }: LaunchDir): string => path.join(folder, 'recipe.yaml');
