import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-MY62I2PL.js";import"./chunk-4DPNLJBN.js";import"./chunk-NVK6C66D.js";import"./chunk-V4IQGPTF.js";import"./chunk-2CVGTQEW.js";import"./chunk-BDWUZVSC.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-EUXZRHFA.js.map
