import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-UGYRR4MQ.js";import"./chunk-JBWX2RJK.js";import"./chunk-2HPSQRDK.js";import"./chunk-WYZYGLNE.js";import"./chunk-JAQOS2UK.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-MYJMLJPN.js.map
