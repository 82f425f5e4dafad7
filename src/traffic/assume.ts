import type { AssumptionKind, Wording } from "../trace/assumptions";

/** Makes an assumption of the traffic's own. `part` narrows its subject. */
export type Assume = (kind: AssumptionKind, part: string, wording: Wording) => void;
