// The schemas have the fields of every release. To a server, those of other releases are unknown, as a misspelling is.
import { changingFieldsOf, type Fields, whyAbsent } from "../../versions/fields";
import type { Rules } from "../../versions/rules";
import type { Version } from "../../versions/version";
import { isRecord } from "../plain";
import type { Issue } from "../schemas/decoding";

export interface Strictness {
  readonly release: Version;
  /** Also finds the fields that would otherwise be dropped with a guess. */
  readonly isComplete: boolean;
}

export function findAbsentFields(kind: string, object: object, rules: Rules, strictness: Strictness): Issue[] {
  const { release, isComplete } = strictness;
  const found: Issue[] = [];
  const visit = (value: unknown, fields: Fields, path: readonly PropertyKey[]): void => {
    if (Array.isArray(value)) return value.forEach((item, index) => visit(item, fields, [...path, index]));
    if (!isRecord(value)) return;
    for (const key of Object.keys(value)) {
      const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
      if (!field || value[key] === field.stored) continue;
      const why = field.isDropped && !isComplete ? undefined : whyAbsent(field, release, rules);
      if (why) found.push({ path: [...path, key], fix: why });
      else if (field.fields) visit(value[key], field.fields, [...path, key]);
    }
  };
  visit(object, changingFieldsOf(kind), []);
  return found;
}
