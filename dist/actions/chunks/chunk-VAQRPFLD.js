import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import path from"node:path";var OWN_FILE_FIELDS=["files","patches"],targetOfPatch=({target,upstream})=>target??(/\/srt-slurm(\/|\.git|$)/i.test(upstream)?"srt-slurm":"job"),namedFiles=({files=[],patches=[]})=>[...files,...patches.map(({file})=>file)];function isAtOrBelow(file,written){let folder=path.posix.join(written,"/");return folder==="./"||`${file}/`.startsWith(folder)}export{OWN_FILE_FIELDS,targetOfPatch,namedFiles,isAtOrBelow};
//# sourceMappingURL=chunk-VAQRPFLD.js.map
