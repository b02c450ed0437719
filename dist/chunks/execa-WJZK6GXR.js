import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{$,ExecaError,ExecaSyncError,execa,execaCommand,execaCommandSync,execaNode,execaSync,getCancelSignal,getEachMessage,getOneMessage,parseCommandString,sendMessage}from"./chunk-QQ4VSJJE.js";import"./chunk-NLTAFL36.js";export{$,ExecaError,ExecaSyncError,execa,execaCommand,execaCommandSync,execaNode,execaSync,getCancelSignal,getEachMessage,getOneMessage,parseCommandString,sendMessage};
//# sourceMappingURL=execa-WJZK6GXR.js.map
