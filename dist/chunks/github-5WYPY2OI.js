import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-L2XAKYCB.js";import"./chunk-SK3WO2WI.js";import"./chunk-TXLSDRX4.js";import"./chunk-PMNCT7RN.js";import"./chunk-TH5ZLCOF.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-5WYPY2OI.js.map
