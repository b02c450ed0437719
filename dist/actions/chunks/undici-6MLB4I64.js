import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{require_undici}from"./chunk-IDJO7U76.js";import"./chunk-URH7H3TD.js";export default require_undici();
//# sourceMappingURL=undici-6MLB4I64.js.map
