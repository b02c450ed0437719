import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{registryOf}from"./chunk-5GPV6YRJ.js";import"./chunk-4DPNLJBN.js";import"./chunk-IXFHBMVH.js";import"./chunk-63BT44PS.js";import"./chunk-WVG2VU3U.js";import"./chunk-DHBE5EOU.js";import"./chunk-FQDVBT7X.js";import"./chunk-74AMIS4K.js";import"./chunk-KNO6AQC2.js";import"./chunk-37UMV6J3.js";import"./chunk-O6UOJJBI.js";import"./chunk-YJWJZXWC.js";import"./chunk-U4KOGM3S.js";import"./chunk-HGXEJBFU.js";import"./chunk-6RDWJZEJ.js";
import"./chunk-GQFYJY63.js";import"./chunk-VC3XYFBQ.js";import"./chunk-HHKAQ2QT.js";export{registryOf};
//# sourceMappingURL=registry-BYXPVOR2.js.map
