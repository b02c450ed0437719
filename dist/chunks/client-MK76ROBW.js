import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-Q6ZQUTCT.js";import"./chunk-JBWX2RJK.js";import"./chunk-ORZJRNA7.js";import"./chunk-TTHCUID7.js";import"./chunk-RKABTVIR.js";import"./chunk-LRZ74E3T.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-MK76ROBW.js.map
