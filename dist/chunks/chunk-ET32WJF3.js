import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{checkSelection,selectRows}from"./chunk-LIY5MN4L.js";import{openProject}from"./chunk-QHJ7F24M.js";function matrix(context,options){checkSelection(options);let project=openProject(context,options,{skimRecipes:options.rowsOnly}),{rows,notes}=selectRows(project,options);for(let note of notes)context.log.notice(note);return{project,rows}}export{matrix};
//# sourceMappingURL=chunk-ET32WJF3.js.map
