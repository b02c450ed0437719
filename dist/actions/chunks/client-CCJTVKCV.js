import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-T6TCHQTO.js";import"./chunk-4DPNLJBN.js";import"./chunk-CVGG4ERL.js";import"./chunk-BWUBD2RJ.js";import"./chunk-Z3VREE42.js";import"./chunk-WA7ZFB3A.js";import"./chunk-EZZOCEQB.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-CCJTVKCV.js.map
