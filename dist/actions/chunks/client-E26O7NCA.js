import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-JF7OHS72.js";import"./chunk-4DPNLJBN.js";import"./chunk-53QOXA4H.js";import"./chunk-ZNXOTW57.js";import"./chunk-FXVBG6VV.js";import"./chunk-MI6B6M5E.js";import"./chunk-KXG6662V.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-E26O7NCA.js.map
