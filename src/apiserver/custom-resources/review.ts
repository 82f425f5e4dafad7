// The first half of the write of a definition, and the notes that stand for what a client would be told.
import { decode, type DecodeOptions } from "../../objects/decode";
import type { Draft, RawObject } from "../../objects/types";
import { refuseIfInvalid, validate } from "../../objects/validate";
import { Causes } from "../../objects/validation/causes";
import type { Rules } from "../../versions/rules";
import { definition as shape, isDefinition, type Definition } from "./definition";
import { statusOf } from "./definition-status";
import { validateCompleteness, validateDefinition } from "./validate-definition";

/** Something that a real cluster would have checked, or told the client of. */
export interface Note {
  readonly part: string;
  readonly message: string;
  /** By default, the object that is written. */
  readonly about?: Definition;
}

export interface CustomOptions extends Pick<DecodeOptions, "source" | "onUnknown"> {
  /**
   * The request is a real client's, so that with no `onUnknown` it has asked for strict validation.
   * A test's own manifests get notes instead, since Helm would install them.
   */
  readonly isFromClient?: boolean;
}

export function unknownFieldNote(path: string): Note {
  return { part: path, message: `The unknown field ${path} is dropped. kubectl apply would refuse it.` };
}

function withDefaultNames(draft: Draft<Definition>): Draft<Definition> {
  const { kind, singular = kind.toLowerCase(), listKind = kind && `${kind}List` } = draft.spec.names;
  return { ...draft, spec: { ...draft.spec, names: { ...draft.spec.names, singular, listKind } } };
}

export function reviewDefinition(
  object: RawObject,
  stored: Draft | undefined,
  rules: Rules,
  { source, onUnknown, isFromClient }: CustomOptions,
): { draft: Draft; notes: Note[] } {
  const notes: Note[] = [];
  const noteUnknown = (path: string): void => void notes.push(unknownFieldNote(path));
  const options = { source, shape, onUnknown: isFromClient ? onUnknown : noteUnknown };
  const decoded = withDefaultNames(decode(object, rules, options) as Draft<Definition>);
  const previous = stored && isDefinition(stored) ? stored : undefined;
  const draft = { ...decoded, status: statusOf(decoded, previous && { ...previous.status, ...decoded.status }) };

  validate(draft, rules, { previous: stored, source });
  const causes = new Causes();
  validateDefinition(causes, draft, previous);
  const gaps = isFromClient ? causes : new Causes();
  validateCompleteness(gaps, draft);
  refuseIfInvalid(draft, causes, source);
  if (gaps.list[0]) {
    const message = `A real cluster refuses this definition (${gaps.list[0].message}). Here its objects can have any fields.`;
    notes.push({ part: "schema", message });
  }
  return { draft, notes };
}
