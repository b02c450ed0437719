import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{registryOf}from"./chunk-NZTY54PV.js";import"./chunk-4DPNLJBN.js";import"./chunk-DB4M5YK2.js";import"./chunk-TYKWSU6A.js";import"./chunk-LWULAG6E.js";import"./chunk-AJN6BJNZ.js";import"./chunk-BHM64HXV.js";import"./chunk-74AMIS4K.js";import"./chunk-KNO6AQC2.js";import"./chunk-3JHKYLIM.js";import"./chunk-XDJ7QHWP.js";import"./chunk-KE7OWGCH.js";import"./chunk-M5MX7RSH.js";import"./chunk-VZOEOTH4.js";import"./chunk-KMVBJU3V.js";
import"./chunk-D5VELJSX.js";import"./chunk-CKMWSHCG.js";import"./chunk-HHKAQ2QT.js";export{registryOf};
//# sourceMappingURL=registry-K72TEG63.js.map
