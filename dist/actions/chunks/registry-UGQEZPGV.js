import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{registryOf}from"./chunk-BRN4RQR4.js";import"./chunk-4DPNLJBN.js";import"./chunk-MDMQTESW.js";import"./chunk-EXIWSBJW.js";import"./chunk-WVG2VU3U.js";import"./chunk-TPU4GXV4.js";import"./chunk-FQDVBT7X.js";import"./chunk-74AMIS4K.js";import"./chunk-KNO6AQC2.js";import"./chunk-JNUVF7WG.js";import"./chunk-VJGTJPYX.js";import"./chunk-LO7P6ED4.js";import"./chunk-TCTOJB2C.js";import"./chunk-KCWC4PDY.js";import"./chunk-CM27DYIT.js";
import"./chunk-GQFYJY63.js";import"./chunk-VC3XYFBQ.js";import"./chunk-HHKAQ2QT.js";export{registryOf};
//# sourceMappingURL=registry-UGQEZPGV.js.map
