import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-GKFWCFSG.js";import"./chunk-4DPNLJBN.js";import"./chunk-7N5MTCWG.js";import"./chunk-J27BUNHU.js";import"./chunk-GZOGBY64.js";import"./chunk-OWWRN5AZ.js";import"./chunk-TH7KCGR2.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-HADKDGDV.js.map
