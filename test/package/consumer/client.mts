import type * as k8s from "@kubernetes/client-node";
import { check, runScenario, Simulation, toClientModel } from "kubelet-sim";

declare const pod: k8s.V1Pod;
declare const pods: k8s.V1PodList;
declare const proxy: k8s.V1Container;
declare const deployment: k8s.V1Deployment;
declare const custom: k8s.KubernetesObject;
declare const taint: k8s.V1Taint;

// Handing in
const sim = new Simulation({ nodes: [{ taints: [taint] }] });
sim.apply(pod);
sim.apply(pods);
sim.apply([pod, deployment, custom]);
sim.patch("deployment/web", deployment);
sim.resize("web", pod);
sim.pod("web", { namespace: pod.metadata?.namespace });
check([deployment]);
runScenario({ manifests: [deployment], steps: [{ at: "1s", apply: [pod] }], until: "1m" });

sim.admit((admitted: k8s.V1Pod) => admitted);
sim.admit((admitted: k8s.V1Pod) => void admitted.spec?.containers.push(proxy));
sim.admit((admitted) => ({ ...admitted, spec: { ...admitted.spec, initContainers: [proxy] } }));
sim.admit(() => pod);

// Taking out
toClientModel(sim.pod("web").object) satisfies k8s.V1Pod;
toClientModel(sim.resize("web", pod)) satisfies k8s.V1Pod;
toClientModel(sim.patch("deployment/web", deployment)) satisfies k8s.V1Deployment;
toClientModel(sim.workload("deployment/web").object) satisfies k8s.V1Deployment;
toClientModel(sim.workload("replicaset/web").object) satisfies k8s.V1ReplicaSet;
toClientModel(sim.workload("statefulset/web").object) satisfies k8s.V1StatefulSet;
toClientModel(sim.workload("daemonset/web").object) satisfies k8s.V1DaemonSet;
toClientModel(sim.workload("job/web").object) satisfies k8s.V1Job;
toClientModel(sim.workload("cronjob/web").object) satisfies k8s.V1CronJob;
toClientModel(sim.workload("website/web").object) satisfies k8s.KubernetesObject;
sim.pod("web").events.map(toClientModel) satisfies k8s.CoreV1Event[];
sim.apply(pod).map(toClientModel) satisfies k8s.KubernetesObject[];
sim.list("node").map(toClientModel) satisfies k8s.V1Node[];
sim.list("ns").map(toClientModel) satisfies k8s.V1Namespace[];
sim.list("svc").map(toClientModel) satisfies k8s.V1Service[];
sim.list("endpointslice").map(toClientModel) satisfies k8s.V1EndpointSlice[];
sim.list("quota").map(toClientModel) satisfies k8s.V1ResourceQuota[];
sim.list("limits").map(toClientModel) satisfies k8s.V1LimitRange[];
sim.list("pc").map(toClientModel) satisfies k8s.V1PriorityClass[];
sim.list("pdb").map(toClientModel) satisfies k8s.V1PodDisruptionBudget[];
sim.list("pvc").map(toClientModel) satisfies k8s.V1PersistentVolumeClaim[];
sim.list("pv").map(toClientModel) satisfies k8s.V1PersistentVolume[];
sim.list("sc").map(toClientModel) satisfies k8s.V1StorageClass[];
sim.list("csidriver").map(toClientModel) satisfies k8s.V1CSIDriver[];
sim.list("hpa").map(toClientModel) satisfies k8s.V2HorizontalPodAutoscaler[];
sim.list("configmap").map(toClientModel) satisfies k8s.V1ConfigMap[];
