import { ownerNamed, type AssumptionKind } from "../trace/assumptions";
import type { Environment } from "../trace/environment";
import type { Placement } from "./behaviors";

/** What was guessed, and the fields of a behaviour that would settle it. */
export type GuessWording = () => readonly [message: string, fields: string];

/** Records a guess about one container. `part` narrows it to a probe or a hook. */
export type Guess = (kind: AssumptionKind, wording: GuessWording, part?: string) => void;

/** @param about The pod's list, from `Assumptions.about`. */
export function guessesAbout({ assumptions, namespace }: Environment, placement: Placement, about: string[]): Guess {
  return (kind, wording, part) => {
    const { pod, owners, container } = placement;
    const owner = ownerNamed(owners.at(-1) ?? pod);
    const elsewhere = pod.metadata.namespace !== namespace;
    const words = (): { message: string; declare: string } => {
      const [message, fields] = wording();
      const scope = elsewhere ? `namespace: "${pod.metadata.namespace}", ` : "";
      const match = `${scope}${owners.length > 0 ? "workload" : "pod"}: ${JSON.stringify(owner.name)}, container: "${container.name}"`;
      return { message, declare: `sim.behave({ match: { ${match} }, ${fields} })` };
    };
    assumptions.assume(kind, { owner, container: container.name, part }, words, about);
  };
}
