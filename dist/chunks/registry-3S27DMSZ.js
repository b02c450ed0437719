import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{registryOf}from"./chunk-HQOZROY4.js";import"./chunk-JBWX2RJK.js";import"./chunk-3FSV73BE.js";import"./chunk-743AEZUC.js";import"./chunk-MUNNCQQK.js";import"./chunk-CLAD5EMM.js";import"./chunk-URH7H3TD.js";export{registryOf};
//# sourceMappingURL=registry-3S27DMSZ.js.map
