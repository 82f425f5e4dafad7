import { choice, texts } from "./fields";
import { conditions, kubeObject, spec, status } from "./meta";
import type { TypeOf } from "./struct";

/** The server gives every Namespace this label, so that a selector can name it. */
export const NAME_LABEL = "kubernetes.io/metadata.name";

export const namespace = kubeObject({
  spec: spec({ finalizers: texts }),
  status: status({ phase: choice<"Active" | "Terminating">(), conditions }),
});
export interface Namespace extends TypeOf<typeof namespace> {}
