import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-VS2FKLT7.js";import"./chunk-4DPNLJBN.js";import"./chunk-CVGG4ERL.js";import"./chunk-FLD25COE.js";import"./chunk-CVYNUJFG.js";import"./chunk-H2YV2EOY.js";import"./chunk-EZZOCEQB.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-O3OEW7SH.js.map
