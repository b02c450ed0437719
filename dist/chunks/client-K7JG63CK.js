import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-FEWMCV3H.js";import"./chunk-JBWX2RJK.js";import"./chunk-N7BY2RZ5.js";import"./chunk-6HSIQTGH.js";import"./chunk-RKABTVIR.js";import"./chunk-LRZ74E3T.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-K7JG63CK.js.map
