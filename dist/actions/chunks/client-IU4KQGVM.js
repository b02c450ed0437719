import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-MJJX45YC.js";import"./chunk-4DPNLJBN.js";import"./chunk-4XUIO66Z.js";import"./chunk-IMK7447C.js";import"./chunk-ZLYP427F.js";import"./chunk-QQIFXPYF.js";import"./chunk-2NS34X2U.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-IU4KQGVM.js.map
