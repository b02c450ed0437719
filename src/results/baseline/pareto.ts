export interface Position {
  /** Interactivity: tokens a second for one user. */
  x: number;
  /** Total tokens a second for one GPU. */
  y: number;
}

/** The positions that no other beats on both axes, from left to right. */
export function paretoFront<T extends Position>(positions: T[]): T[] {
  const front: T[] = [];
  for (const position of positions.toSorted((a, b) => b.x - a.x || b.y - a.y)) {
    if (position.y > (front.at(-1)?.y ?? -Infinity)) front.push(position);
  }
  return front.reverse();
}
