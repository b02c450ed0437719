import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-JCR4SXIL.js";import"./chunk-LMBXJXUO.js";import"./chunk-TXLSDRX4.js";import"./chunk-XQ44SNNX.js";import"./chunk-7GTRIAET.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-RIZQ5DHC.js.map
