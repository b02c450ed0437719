import { addChangelogCommand } from './changelog.ts';
import { addClusterCommands } from './clusters.ts';
import { addDispatchCommand } from './dispatch.ts';
import { addHistoryCommand } from './history.ts';
import { addImageCommands } from './images.ts';
import { addInitCommand } from './init.ts';
import { addRecipeCommand } from './recipe.ts';
import { addRefreshCommand } from './refresh.ts';
import { addResultCommands } from './results.ts';

export const OTHER_COMMANDS = [
  addRecipeCommand,
  addChangelogCommand,
  addClusterCommands,
  addResultCommands,
  addHistoryCommand,
  addImageCommands,
  addRefreshCommand,
  addDispatchCommand,
  addInitCommand,
];
