import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{registryOf}from"./chunk-OYJMDA4Z.js";import"./chunk-JBWX2RJK.js";import"./chunk-ROORX5IQ.js";import"./chunk-CUH467IA.js";import"./chunk-XQ44SNNX.js";import"./chunk-7GTRIAET.js";import"./chunk-URH7H3TD.js";export{registryOf};
//# sourceMappingURL=registry-JVI5BF4O.js.map
