import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{checkSelection,selectRows}from"./chunk-EONX7SLU.js";import{openProject}from"./chunk-IXFHBMVH.js";function matrix(context,options){checkSelection(options);let project=openProject(context,options,{skimRecipes:options.rowsOnly}),{rows,notes}=selectRows(project,options);for(let note of notes)context.log.notice(note);return{project,rows}}export{matrix};
//# sourceMappingURL=chunk-IARZJ3U7.js.map
