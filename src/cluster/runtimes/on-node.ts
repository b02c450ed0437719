// Shell text that the scripts of Apptainer and Docker share. It runs on a job's node.

/** Device files by which a node's GPUs are known. A node with an NVIDIA GPU may also have AMD graphics. */
export const HAS_NVIDIA = '[ -e /dev/nvidiactl ]';
export const HAS_AMD = '[ -e /dev/kfd ]';

/** The names of the job's variables and of Slurm's, which tell the nodes of one job apart. */
export const variableNames = (variables: string[]): string =>
  `${variables.join(' ')} $(env | sed -n 's/^\\(SLURMD\\{0,1\\}_[A-Z_]*\\)=.*/\\1/p')`;
