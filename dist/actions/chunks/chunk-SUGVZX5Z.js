import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
//# sourceMappingURL=chunk-SUGVZX5Z.js.map
