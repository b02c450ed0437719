import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-K7KKBZUV.js";import"./chunk-OG2FHJJN.js";import"./chunk-A25SSLKE.js";import"./chunk-B5WGQLVC.js";import"./chunk-X7QDX4MM.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-3M7FITZ3.js.map
