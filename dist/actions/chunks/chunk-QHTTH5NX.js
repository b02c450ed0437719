import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{checkSelection,selectRows}from"./chunk-5V2EQXEW.js";import{openProject}from"./chunk-PNIVHUYP.js";function matrix(context,options){checkSelection(options);let project=openProject(context,options,{skimRecipes:options.rowsOnly}),{rows,notes}=selectRows(project,options);for(let note of notes)context.log.notice(note);return{project,rows}}export{matrix};
//# sourceMappingURL=chunk-QHTTH5NX.js.map
