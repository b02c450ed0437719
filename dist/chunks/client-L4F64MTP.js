import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-WZQBWN7N.js";import"./chunk-JBWX2RJK.js";import"./chunk-O5RK7I4T.js";import"./chunk-KLFTWIYO.js";import"./chunk-X736ZLIF.js";import"./chunk-5Q7KGWMC.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-L4F64MTP.js.map
