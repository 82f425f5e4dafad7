import type * as k8s from "../types";
import { flag, int64, opaques, text, textMap, textOrEmpty, texts, time } from "./fields";
import { orEmpty, required, setElsewhere } from "./presence";
import { each, listOf, openStruct, type Shape, struct, unread } from "./struct";

export const selectorRequirements = listOf(
  struct<k8s.SelectorRequirement>({ key: textOrEmpty, operator: textOrEmpty, values: texts }),
);

export const labelSelector = struct<k8s.LabelSelector>({
  matchLabels: textMap,
  matchExpressions: selectorRequirements,
});

const ownerReference = struct<k8s.OwnerReference>({
  ...each("apiVersion kind name uid", setElsewhere(text)),
  ...each("controller blockOwnerDeletion", flag),
});

const objectMeta = struct<k8s.ObjectMeta>({
  name: setElsewhere(text),
  ...each("generateName namespace", text),
  ...each("uid resourceVersion", setElsewhere(text)),
  ...unread("selfLink clusterName", text),
  ...each("generation deletionGracePeriodSeconds", int64),
  creationTimestamp: setElsewhere(time),
  deletionTimestamp: time,
  ...each("labels annotations", textMap),
  ownerReferences: listOf(ownerReference),
  finalizers: texts,
  ...unread("managedFields", opaques),
});

/** A template may have all of an object's metadata, though only a part is read. */
export const templateMeta = orEmpty<k8s.TemplateMeta>({ schema: objectMeta.schema });

/** What every object has. */
export const header: Shape<k8s.KubeObject> = {
  ...each("apiVersion kind", required(text)),
  metadata: orEmpty(objectMeta),
};

export const objectReference = openStruct<k8s.ObjectReference>(
  each("apiVersion kind name namespace uid resourceVersion fieldPath", text),
);

export const conditions = listOf(
  openStruct<k8s.Condition>({
    type: required(text),
    status: required(text),
    ...each("reason message", text),
    ...each("lastProbeTime lastHeartbeatTime lastUpdateTime lastTransitionTime", time),
    observedGeneration: int64,
  }),
);
