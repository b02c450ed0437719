/** What the gate asks Slurm. */
export interface SlurmNodes {
  /** What `sinfo` prints in SINFO_FORMAT. */
  nodes(partition: string | undefined): Promise<string>;
  /** What `scontrol --oneliner show reservation` prints. */
  reservations(): Promise<string>;
  /** Expands lists such as `gpu-[1-3]`. */
  nodeNames(lists: string[]): Promise<string[]>;
}
