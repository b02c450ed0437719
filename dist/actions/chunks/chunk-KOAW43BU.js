import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
var LINK=/^https:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/pull\/([1-9]\d*|XXX)$/,GITHUB="https://github.com";function pullRequestLink(home,number){let{repo="<owner>/<repo>",server=GITHUB}=home;return`${server}/${repo}/pull/${number}`}function linkTarget(link,home){let{repo,server=GITHUB}=home;if(link==="XXX")return"placeholder";let[,named,number]=LINK.exec(link)??[];if(!(named===void 0||!link.startsWith(`${server}/`))&&!(repo!==void 0&&named.toLowerCase()!==repo.toLowerCase()))return number==="XXX"?"pla\
ceholder":Number(number)}var repositoryIn=(link="")=>LINK.exec(link)?.[1];export{pullRequestLink,linkTarget,repositoryIn};
//# sourceMappingURL=chunk-KOAW43BU.js.map
