import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
function without(value,...keys){let kept={};for(let key of Object.keys(value))keys.includes(key)||(kept[key]=value[key]);return kept}function groupBy(items,keyOf){let groups=new Map;for(let item of items){let key=keyOf(item),group=groups.get(key);group?group.push(item):groups.set(key,[item])}return groups}export{without,groupBy};
//# sourceMappingURL=chunk-AQVBW5U7.js.map
