import type { SourcedRow } from '../matrix/row.ts';
import { checkSelection, selectRows, type Selection } from '../matrix/select.ts';
import type { Context } from '../ports/context.ts';
import type { Project } from '../project/project.ts';
import { openProject, type FileOptions, type HeadOptions } from './open.ts';

export type MatrixOptions = Selection &
  FileOptions &
  HeadOptions & {
    /** Nothing but the rows will be used. */
    rowsOnly?: boolean;
  };

export function matrix(context: Context, options: MatrixOptions): { project: Project; rows: SourcedRow[] } {
  checkSelection(options);
  const project = openProject(context, options, { skimRecipes: options.rowsOnly });
  const { rows, notes } = selectRows(project, options);
  for (const note of notes) context.log.notice(note);
  return { project, rows };
}
