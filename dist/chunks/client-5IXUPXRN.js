import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-CURWY3PZ.js";import"./chunk-JBWX2RJK.js";import"./chunk-NBDM3AD2.js";import"./chunk-3ONY5SML.js";import"./chunk-VP7FSP4V.js";import"./chunk-LYYJISRN.js";import"./chunk-NLTAFL36.js";export{openRegistry};
//# sourceMappingURL=client-5IXUPXRN.js.map
