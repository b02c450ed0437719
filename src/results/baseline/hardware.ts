/** How accelerators are named: `h100`, `gb300`, `mi355x`, `l40s`, `rtx6000pro`. */
const ACCELERATOR = /(?<![a-z\d])(?:g?[bh]|[altv]|mi|rtx|gaudi|tpuv?|trn)\d{1,4}[a-z]*(?![a-z\d])/;

/** The accelerator that a runner label or a cluster's id names, if it names one. */
export const acceleratorIn = (name: string | undefined): string | undefined => ACCELERATOR.exec(name ?? '')?.[0];

/** `cluster:h200-dgxc` and `gpu-h200` are `h200`. A label that names no accelerator gives its first word. */
export function hardwareOf(label: string): string {
  return acceleratorIn(label) ?? label.slice(label.indexOf(':') + 1).replace(/-.*/s, '');
}
