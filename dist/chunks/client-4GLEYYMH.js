import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-SMY5ZHVK.js";import"./chunk-JBWX2RJK.js";import"./chunk-MPCJBXEV.js";import"./chunk-BKNZJB54.js";import"./chunk-QKWI6AWS.js";import"./chunk-LUDBIYK5.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-4GLEYYMH.js.map
