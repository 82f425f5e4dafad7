import type { Scalar, ScalarTag, Tags } from "yaml";
import { setField } from "./plain";
import type { RawObject } from "./types";

/** Numbers as Go reads them. YAML 1.1's own patterns also take `.`, `e1` and `12:30`. */
const NUMBER: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  test: /^[-+]?(?:0[xX][\da-fA-F_]+|0[oObB][0-7_]+|(?:\.\d+|\d[\d_]*(?:\.[\d_]*)?)(?:[eE][-+]?\d+)?)$/,
  resolve: (text) => {
    const digits = text.replace(/^[-+]|_/g, "");
    const size = Number(/^0[0-7]+$/.test(digits) ? `0o${digits}` : digits);
    if (!Number.isFinite(size)) return text;
    return text.startsWith("-") ? 0 - size : size;
  },
};

/** In kubectl `<<` overrides the keys written above it, where by the YAML spec it only fills gaps. */
function overriding(merge: ScalarTag): ScalarTag {
  const resolve: ScalarTag["resolve"] = (...args) => {
    const key = merge.resolve(...args) as Scalar;
    const fillGaps = key.addToJSMap;
    key.addToJSMap = (context, target, sources) => {
      const merged = new Map<unknown, unknown>();
      fillGaps?.(context, merged, sources);
      for (const [name, value] of merged) {
        if (target instanceof Map) target.set(name, value);
        else setField(target as RawObject, String(name), value);
      }
    };
    return key;
  };
  return { ...merge, resolve };
}

/** From YAML 1.1's tags, kubectl's: its booleans and merge keys, but timestamps stay strings. */
export function kubectlTags(tags: Tags): Tags {
  const kept = tags.flatMap((tag) => {
    if (typeof tag === "string" || /:(map|seq|str|null|bool)$/.test(tag.tag)) return tag;
    return tag.tag.endsWith(":merge") ? overriding(tag as ScalarTag) : [];
  });
  return [...kept, NUMBER, { ...NUMBER, tag: "tag:yaml.org,2002:int" }];
}
