import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-4WV5ZB5T.js";import"./chunk-4DPNLJBN.js";import"./chunk-53QOXA4H.js";import"./chunk-7P3HMWXC.js";import"./chunk-HJTV6GRR.js";import"./chunk-PN32J3GQ.js";import"./chunk-KXG6662V.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-S33VKPYW.js.map
