import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-EOZAOTD2.js";import"./chunk-AETJKWQG.js";import"./chunk-TXLSDRX4.js";import"./chunk-RKABTVIR.js";import"./chunk-LRZ74E3T.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-NPZIYWSJ.js.map
