import { classOf, isClaim } from "../../objects/storage";
import type { StorageClass } from "../../objects/types";
import type { ApiServer } from "../api-server";
import type { Cluster } from "../cluster";
import type { AdmissionPlugin } from ".";

const DEFAULT_MARKS = [
  "storageclass.kubernetes.io/is-default-class",
  "storageclass.beta.kubernetes.io/is-default-class",
];

/** Of several, the newest counts. */
export function defaultClass(api: ApiServer): StorageClass | undefined {
  const isDefault = ({ metadata }: StorageClass): boolean =>
    DEFAULT_MARKS.some((mark) => metadata.annotations?.[mark] === "true");
  return api.of("StorageClass").list().findLast(isDefault);
}

/** A claim gets its class before a quota of that class judges it. */
export function defaultStorageClass({ api }: Cluster): AdmissionPlugin {
  return (object) => {
    if (!isClaim(object) || classOf(object) !== undefined) return object;
    const storageClassName = defaultClass(api)?.metadata.name;
    return storageClassName ? { ...object, spec: { ...object.spec, storageClassName } } : object;
  };
}
