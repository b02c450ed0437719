import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{registryOf}from"./chunk-OV7L24RT.js";import"./chunk-4DPNLJBN.js";import"./chunk-PNIVHUYP.js";import"./chunk-UEEX32JP.js";import"./chunk-LWULAG6E.js";import"./chunk-AJN6BJNZ.js";import"./chunk-X6QVN5VU.js";import"./chunk-74AMIS4K.js";import"./chunk-KNO6AQC2.js";import"./chunk-K4SIPPP4.js";import"./chunk-BEBIICI5.js";import"./chunk-XN6IPNCJ.js";import"./chunk-N5KJIIXQ.js";import"./chunk-25B2Z4P3.js";import"./chunk-SVA3M5LQ.js";
import"./chunk-D5VELJSX.js";import"./chunk-CKMWSHCG.js";import"./chunk-HHKAQ2QT.js";export{registryOf};
//# sourceMappingURL=registry-3TWGASM2.js.map
