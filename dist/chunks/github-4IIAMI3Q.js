import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-FV3OPRQE.js";import"./chunk-GN2MBMPF.js";import"./chunk-TXLSDRX4.js";import"./chunk-X736ZLIF.js";import"./chunk-5Q7KGWMC.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-4IIAMI3Q.js.map
