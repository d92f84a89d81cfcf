import { element } from "./dom.js";

const pieces = (text) => text.match(/[\p{L}\p{N}'’]+|\s+|./gsu) ?? [];

// The new text with what it dropped and added marked, by longest common subsequence.
export function diff(before, after) {
  const [old, next] = [pieces(before), pieces(after)];
  const shared = Array.from({ length: old.length + 1 }, () => new Uint16Array(next.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = next.length - 1; j >= 0; j--) {
      shared[i][j] = old[i] === next[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  const nodes = [];
  let [i, j, dropped, added] = [0, 0, "", ""];
  const flush = () => {
    if (dropped.trim()) nodes.push(element("del", {}, dropped));
    if (added) nodes.push(added.trim() ? element("ins", {}, added) : added);
    dropped = added = "";
  };
  while (i < old.length || j < next.length) {
    if (old[i] === next[j]) {
      // A space between two changes joins them, so that a rewritten phrase reads as one.
      if ((dropped || added) && !old[i].trim() && old[i + 1] !== next[j + 1]) {
        dropped += old[i];
        added += old[i];
      } else {
        flush();
        nodes.push(old[i]);
      }
      i++, j++;
    } else if (j === next.length || (i < old.length && shared[i + 1][j] >= shared[i][j + 1])) dropped += old[i++];
    else added += next[j++];
  }
  flush();
  return nodes;
}
