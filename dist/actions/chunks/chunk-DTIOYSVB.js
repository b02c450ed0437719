import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{checkSelection,selectRows}from"./chunk-EUOA7VWF.js";import{openProject}from"./chunk-DB4M5YK2.js";function matrix(context,options){checkSelection(options);let project=openProject(context,options,{skimRecipes:options.rowsOnly}),{rows,notes}=selectRows(project,options);for(let note of notes)context.log.notice(note);return{project,rows}}export{matrix};
//# sourceMappingURL=chunk-DTIOYSVB.js.map
