import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{checkSelection,openProject,selectRows}from"./chunk-ODZHVMEQ.js";function matrix(context,options){checkSelection(options);let project=openProject(context,options,{skimRecipes:options.rowsOnly}),{rows,notes}=selectRows(project,options);for(let note of notes)context.log.notice(note);return{project,rows}}export{matrix};
//# sourceMappingURL=chunk-EV6BGSZJ.js.map
