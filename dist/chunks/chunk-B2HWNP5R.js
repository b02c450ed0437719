import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{InvalidArgumentError,Option}from"./chunk-5I56TOC7.js";function positiveInteger(text){if(!/^[1-9]\d{0,14}$/.test(text))throw new InvalidArgumentError("Give a whole number above 0.");return Number(text)}function repositoryName(text){if(!/^[\w.-]+\/[\w.-]+$/.test(text))throw new InvalidArgumentError("Give it as OWNER/NAME.");return text}function formatOption(...choices){return new Option("--format <format>","how to print the result").choices(choices).default(choices[0])}function subcommand(parent,name,description,example){return parent.command(name).description(
description).addHelpText("after",`
Example:
  sweepgate ${example}`)}function withRevisions(command){return command.option("--base <ref>","compare with this, at its merge base with the head (default: the default branch)").option("--head <ref>","read this from git (default: the working tree)")}export{positiveInteger,repositoryName,formatOption,subcommand,withRevisions};
//# sourceMappingURL=chunk-B2HWNP5R.js.map
