import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-N4D6ZZZW.js";import"./chunk-JBWX2RJK.js";import"./chunk-G3P3PQG7.js";import"./chunk-B6R4FKFK.js";import"./chunk-XUS5K5R5.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-5AX6P7MW.js.map
