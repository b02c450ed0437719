import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-XZ2ZFQ2A.js";import"./chunk-JBWX2RJK.js";import"./chunk-6PVPICZQ.js";import"./chunk-I22SFHCD.js";import"./chunk-VTAKZX5R.js";import"./chunk-IIIJ3Y5V.js";import"./chunk-NLTAFL36.js";export{openRegistry};
//# sourceMappingURL=client-JXTDXWDY.js.map
