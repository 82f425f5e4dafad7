// Kinds that a test's own manifests may hold in any shape, such as a Secret with placeholders. A client is held to these.
import { base64Map, flag, text, textMap } from "./fields";
import { kubeObject } from "./meta";
import type { TypeOf } from "./struct";

export const configMap = kubeObject({ data: textMap, binaryData: base64Map, immutable: flag });
export interface ConfigMap extends TypeOf<typeof configMap> {}

export const secret = kubeObject({ data: base64Map, stringData: textMap, type: text, immutable: flag });
export interface Secret extends TypeOf<typeof secret> {}
