import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-V25BQSBR.js";import"./chunk-4DPNLJBN.js";import"./chunk-A25SSLKE.js";import"./chunk-WFREOOZE.js";import"./chunk-KD53EVH5.js";import"./chunk-2DH62SJU.js";import"./chunk-X7QDX4MM.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-5AXVKEW7.js.map
