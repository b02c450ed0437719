import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{currentRun,openGitHub}from"./chunk-ZRW6GAM2.js";import"./chunk-IRGINK6F.js";import"./chunk-64AKB5Q7.js";import"./chunk-FMXRIUQH.js";import"./chunk-TXLSDRX4.js";import"./chunk-I22SFHCD.js";import"./chunk-IIIJ3Y5V.js";import"./chunk-NLTAFL36.js";export{currentRun,openGitHub};
//# sourceMappingURL=github-PAAR774A.js.map
