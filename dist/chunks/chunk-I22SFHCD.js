import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
var isLoopback=({hostname})=>/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);async function bodyWithin(response,limit){let chunks=[],size=0;for await(let chunk of response.body??[]){if(size+=chunk.length,size>limit)return;chunks.push(chunk)}return Buffer.concat(chunks)}export{isLoopback,bodyWithin};
//# sourceMappingURL=chunk-I22SFHCD.js.map
