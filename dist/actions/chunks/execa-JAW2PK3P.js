import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{$,ExecaError,ExecaSyncError,execa,execaCommand,execaCommandSync,execaNode,execaSync,getCancelSignal,getEachMessage,getOneMessage,parseCommandString,sendMessage}from"./chunk-X3O6FIKP.js";import"./chunk-HHKAQ2QT.js";export{$,ExecaError,ExecaSyncError,execa,execaCommand,execaCommandSync,execaNode,execaSync,getCancelSignal,getEachMessage,getOneMessage,parseCommandString,sendMessage};
//# sourceMappingURL=execa-JAW2PK3P.js.map
