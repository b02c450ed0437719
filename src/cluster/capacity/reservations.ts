export interface Reservation {
  name: string;
  isActive: boolean;
  start: string;
  /** Such as `gpu-[1-3]`. Undefined for a reservation of licenses only. */
  nodeList?: string;
  flags: string[];
}

/** Reads `scontrol --oneliner show reservation`. */
export function parseReservations(output: string): Reservation[] {
  return Array.from(
    output.matchAll(/^ReservationName=(.*?) StartTime=(\S+)(.*)$/gm),
    ([, name = '', start = '', rest = '']) => {
      const field = (key: string): string | undefined => new RegExp(` ${key}=([^\\s(]+)`).exec(rest)?.[1];
      const flags = field('Flags')?.split(',') ?? [];
      return { name, start, isActive: field('State') === 'ACTIVE', nodeList: field('Nodes'), flags };
    },
  );
}

/** Whether its jobs may also run on nodes that are not in it. */
export const reachesOtherNodes = ({ nodeList, flags }: Reservation): boolean =>
  nodeList === undefined || flags.includes('FLEX') || flags.includes('ANY_NODES');

/** A node's state as the reservation's own jobs see it: without the flags that the reservation gave it. */
export const stateWithin = ({ flags }: Reservation, state: string): string =>
  state.replace(flags.includes('MAINT') ? /\+(reserved|maint\w*)/gi : /\+reserved/gi, '');
