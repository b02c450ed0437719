import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
var EVAL_META_FILE="meta_env.json",isEvalResult=name=>/^results.*\.json$/.test(name);function isResultFile({id,kind},name){return name.includes("/")||!name.endsWith(".json")?!1:kind==="eval"?isEvalResult(name)||name===EVAL_META_FILE:name.startsWith(id)}export{EVAL_META_FILE,isEvalResult,isResultFile};
//# sourceMappingURL=chunk-7GSNJCWD.js.map
