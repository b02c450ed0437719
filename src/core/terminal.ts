/** Makes untrusted text safe to print: it can't control a terminal, and a GitHub runner reads no command in it. */
export function sanitizeForTerminal(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]/gu, ' ')
    .replace(/^([^\S\n\u2028\u2029]*):(?=:)/gm, '$1:\u200b')
    .replaceAll('##[', '##\u200b[');
}

/** A Chinese character takes two columns. */
const widthOf = (cell: string): number => cell.replace(/[\u2e80-\u9fff\uff01-\uff60]/g, '  ').length;

/** Lines of cells in columns. `align` has `l` or `r` for each. */
export function columns(rows: string[][], align = ''): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, widthOf(row[column] ?? '')), 0),
  );
  const pad = (cell: string, column: number): string => {
    const space = ' '.repeat(Math.max(0, (widths[column] ?? 0) - widthOf(cell)));
    return align[column] === 'r' ? space + cell : cell + space;
  };
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
