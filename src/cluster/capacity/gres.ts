/** What a job asks of each of its nodes. */
export interface GpuRequest {
  /** Any type, if there is none. */
  type?: string;
  count: number;
}

/** The GPUs in a list such as `gpu:h100:3(IDX:0,2-3),nic:2`, from `--gres` or from sinfo's Gres and GresUsed. */
export function gpusIn(gres: string): GpuRequest[] {
  const items = gres.replace(/\([^)]*\)/g, '').split(',');
  return items.flatMap((item) => {
    const [name, ...parts] = item.split(':');
    if (name !== 'gpu') return [];
    const count = /^\d+$/.test(parts.at(-1) ?? '') ? Number(parts.pop()) : 1;
    return { type: parts[0], count };
  });
}

export const countGpus = (gres: string, type: string | undefined): number =>
  gpusIn(gres).reduce((sum, gpus) => sum + (type === undefined || gpus.type === type ? gpus.count : 0), 0);
