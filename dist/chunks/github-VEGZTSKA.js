import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-LDGSPKQD.js";import"./chunk-VBGF4HPU.js";import"./chunk-TXLSDRX4.js";import"./chunk-G3GK7QW5.js";import"./chunk-E74V7XKC.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-VEGZTSKA.js.map
