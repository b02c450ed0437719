import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-MK5QV6VA.js";import"./chunk-JBWX2RJK.js";import"./chunk-LKUEVKSZ.js";import"./chunk-BAL7NC3M.js";import"./chunk-RKABTVIR.js";import"./chunk-LRZ74E3T.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-VK6SJJ2J.js.map
