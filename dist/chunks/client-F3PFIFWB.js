import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-P6FPIQXC.js";import"./chunk-JBWX2RJK.js";import"./chunk-GFD3QWKS.js";import"./chunk-LGYDY7QZ.js";import"./chunk-G3GK7QW5.js";import"./chunk-E74V7XKC.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-F3PFIFWB.js.map
