import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-OYYIQVZX.js";import"./chunk-4DPNLJBN.js";import"./chunk-CVGG4ERL.js";import"./chunk-JEIC35RA.js";import"./chunk-6N4X7ICX.js";import"./chunk-XPULH6CH.js";import"./chunk-EZZOCEQB.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-CLL2AHEQ.js.map
