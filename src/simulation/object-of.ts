// Types that follow from the text of a reference, such as `"job/migrate"`.
import type { Kinds, KubeObject } from "../objects/types";

/** kubectl's, as in objects/kinds.ts. */
interface ShortNames {
  Pod: "po";
  Node: "no";
  Namespace: "ns";
  Service: "svc";
  Event: "ev";
  ResourceQuota: "quota";
  LimitRange: "limits";
  PriorityClass: "pc";
  PodDisruptionBudget: "pdb";
  PersistentVolumeClaim: "pvc";
  PersistentVolume: "pv";
  StorageClass: "sc";
  ReplicaSet: "rs";
  Deployment: "deploy";
  StatefulSet: "sts";
  DaemonSet: "ds";
  CronJob: "cj";
  HorizontalPodAutoscaler: "hpa";
}

/** Only these, since a word with another group, as in `services.serving.knative.dev`, can be a custom kind. */
type BuiltInGroup = "apps" | "batch" | "policy" | "autoscaling" | `${"discovery" | "scheduling" | "storage"}.k8s.io`;

type WordsFor<Kind extends keyof Kinds> = `${Lowercase<Kind>}${"" | "s" | "es"}` | ShortNames[Kind & keyof ShortNames];

/** The kind that a word or a reference names, or `never` if it is none of those that have a type. */
export type KindNamedBy<Text extends string> = Text extends `${infer Word}/${string}`
  ? KindNamedBy<Word>
  : Text extends `${infer Word}.${BuiltInGroup}`
    ? KindNamedBy<Word>
    : { [Kind in keyof Kinds]: Lowercase<Text> extends WordsFor<Kind> ? Kind : never }[keyof Kinds];

export type ObjectOfKind<Kind, Otherwise> = [Kind] extends [never] ? Otherwise : Kinds[Kind & keyof Kinds];

/** The type of object that a kind's name or a reference stands for. */
export type ObjectOf<Text extends string> = Text extends string ? ObjectOfKind<KindNamedBy<Text>, KubeObject> : never;

/**
 * Carries a kind as the name of an optional field. Any tag therefore fits any other, so one variable, list or map can
 * hold the handles of workloads of several kinds.
 */
export type KindTag<Kind extends keyof Kinds = never> = { readonly [Name in Kind | "anyKind"]?: never };

/** A custom kind, or one that is known only at run time. */
interface AnyWorkload extends KubeObject {
  readonly spec?: unknown;
  readonly status?: unknown;
}

export type TaggedObject<Tag> = ObjectOfKind<keyof Tag & keyof Kinds, AnyWorkload>;
