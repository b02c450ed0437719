import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-5IMJJ7EM.js";import"./chunk-2VFP6EDV.js";import"./chunk-TXLSDRX4.js";import"./chunk-QKWI6AWS.js";import"./chunk-LUDBIYK5.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-IBZ5RVBL.js.map
