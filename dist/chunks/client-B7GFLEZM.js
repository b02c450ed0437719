import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-NQGBUR4H.js";import"./chunk-JBWX2RJK.js";import"./chunk-EE62JG6I.js";import"./chunk-H7XEHFW5.js";import"./chunk-PMNCT7RN.js";import"./chunk-TH5ZLCOF.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-B7GFLEZM.js.map
