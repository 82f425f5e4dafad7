import { choice, texts } from "./fields";
import { conditions, kubeObject, spec, status } from "./meta";
import type { TypeOf } from "./struct";

export const namespace = kubeObject({
  spec: spec({ finalizers: texts }),
  status: status({ phase: choice<"Active" | "Terminating">(), conditions }),
});
export interface Namespace extends TypeOf<typeof namespace> {}
