import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{registryOf}from"./chunk-ZB3Y4VWI.js";import"./chunk-JBWX2RJK.js";import"./chunk-U6IZ73ZV.js";import"./chunk-6TDDQUYN.js";import"./chunk-MUNNCQQK.js";import"./chunk-CLAD5EMM.js";import"./chunk-URH7H3TD.js";export{registryOf};
//# sourceMappingURL=registry-EATCUN2A.js.map
