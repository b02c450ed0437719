import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{require_undici}from"./chunk-IC5YZXRF.js";import"./chunk-NLTAFL36.js";export default require_undici();
//# sourceMappingURL=undici-W4GLDMI7.js.map
