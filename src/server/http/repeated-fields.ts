import { formatPath } from "../../objects/plain";

/** A string, with the colon that makes it a key, or else a bracket or a comma. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}[\],]/g;
/** As many as a real server reports. */
const MOST = 100;

interface Level {
  readonly keys: Set<string>;
  /** The key or the index that is being read. */
  step: string | number;
}

/** The paths of the keys that valid JSON has twice. `JSON.parse` keeps the last, and says nothing. */
export function repeatedFieldsIn(json: string): string[] {
  const repeated = new Set<string>();
  const levels: Level[] = [];
  for (const [token, text, colon] of json.matchAll(TOKEN)) {
    const level = levels.at(-1);
    if (token === "{" || token === "[") levels.push({ keys: new Set(), step: token === "[" ? 0 : "" });
    else if (token === "}" || token === "]") levels.pop();
    else if (token === "," && typeof level?.step === "number") level.step++;
    else if (level && text && colon) {
      const key: string = JSON.parse(text);
      level.step = key;
      if (level.keys.has(key)) repeated.add(formatPath(levels.map(({ step }) => step)));
      if (repeated.size === MOST) break;
      level.keys.add(key);
    }
  }
  return [...repeated];
}
