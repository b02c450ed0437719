import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{registryOf}from"./chunk-NHPAVUIT.js";import"./chunk-JBWX2RJK.js";import"./chunk-Q3UVJGVO.js";import"./chunk-CD76VYHM.js";import"./chunk-XQ44SNNX.js";import"./chunk-7GTRIAET.js";import"./chunk-URH7H3TD.js";export{registryOf};
//# sourceMappingURL=registry-HOJWZTQW.js.map
