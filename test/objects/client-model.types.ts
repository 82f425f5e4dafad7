// Compiled by client-model.test.ts, and never run.
import type * as k8s from "@kubernetes/client-node";
import { toClientModel } from "../../src/objects/client-model";
import type { Kinds, KubeObject } from "../../src/objects/types";

declare const of: Kinds;
declare const other: KubeObject;

toClientModel(of.Pod) satisfies k8s.V1Pod;
toClientModel(of.Node) satisfies k8s.V1Node;
toClientModel(of.Namespace) satisfies k8s.V1Namespace;
toClientModel(of.Service) satisfies k8s.V1Service;
toClientModel(of.EndpointSlice) satisfies k8s.V1EndpointSlice;
toClientModel(of.Event) satisfies k8s.CoreV1Event;
toClientModel(of.ResourceQuota) satisfies k8s.V1ResourceQuota;
toClientModel(of.LimitRange) satisfies k8s.V1LimitRange;
toClientModel(of.PriorityClass) satisfies k8s.V1PriorityClass;
toClientModel(of.PodDisruptionBudget) satisfies k8s.V1PodDisruptionBudget;
toClientModel(of.PersistentVolumeClaim) satisfies k8s.V1PersistentVolumeClaim;
toClientModel(of.PersistentVolume) satisfies k8s.V1PersistentVolume;
toClientModel(of.StorageClass) satisfies k8s.V1StorageClass;
toClientModel(of.CSIDriver) satisfies k8s.V1CSIDriver;
toClientModel(of.ReplicaSet) satisfies k8s.V1ReplicaSet;
toClientModel(of.Deployment) satisfies k8s.V1Deployment;
toClientModel(of.StatefulSet) satisfies k8s.V1StatefulSet;
toClientModel(of.DaemonSet) satisfies k8s.V1DaemonSet;
toClientModel(of.Job) satisfies k8s.V1Job;
toClientModel(of.CronJob) satisfies k8s.V1CronJob;
toClientModel(of.HorizontalPodAutoscaler) satisfies k8s.V2HorizontalPodAutoscaler;
toClientModel(other) satisfies k8s.V1ConfigMap & k8s.V1Secret & k8s.KubernetesObject;

toClientModel(of.Pod).metadata.creationTimestamp satisfies Date;
toClientModel(of.LimitRange).spec.limits[0]?._default satisfies Record<string, string> | undefined;
// @ts-expect-error A pod's model is not a Deployment's.
toClientModel(of.Pod) satisfies k8s.V1Deployment;
// @ts-expect-error Without the conversion, its times are strings.
of.Pod satisfies k8s.V1Pod;
