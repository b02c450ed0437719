import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-D74ZOJ2I.js";import"./chunk-4DPNLJBN.js";import"./chunk-GRECEXCY.js";import"./chunk-V4IQGPTF.js";import"./chunk-MAP7OTG2.js";import"./chunk-AKWGXWHK.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-MF4YKB2P.js.map
