import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-3TY5MRGX.js";import"./chunk-U6FZM5AJ.js";import"./chunk-TXLSDRX4.js";import"./chunk-NBDM3AD2.js";import"./chunk-LYYJISRN.js";import"./chunk-NLTAFL36.js";export{openGitHub};
//# sourceMappingURL=github-ZFNYMFIE.js.map
