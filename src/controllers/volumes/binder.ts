import { defaultClass } from "../../apiserver/admission/default-storage-class";
import type { ApiServer } from "../../apiserver/api-server";
import type { Cluster } from "../../apiserver/cluster";
import type { Index } from "../../apiserver/collection";
import { isTerminating } from "../../objects/pod";
import { classOf } from "../../objects/storage";
import type { PersistentVolume, PersistentVolumeClaim } from "../../objects/types";
import { WorkQueue } from "../work-queue";
import { ASSUMED_CLASS, canProvision, classFor, waitsForConsumer } from "./classes";
import { bind, BIND_COMPLETED, BOUND_BY_CONTROLLER, isMeantFor, mismatch, VolumeFinder } from "./matching";
import { provision, wasProvisioned } from "./provisioner";

const source = { component: "persistentvolume-controller" };
const UNBOUND = "";

/** Binds claims to volumes in the instant that it can, and reclaims a volume whose claim has gone (pv_controller.go). */
export class VolumeBinder {
  readonly #api: ApiServer;
  readonly #finder: VolumeFinder;
  /** By the name of the volume that they are bound to, or else under `UNBOUND`. */
  readonly #claims: Index<PersistentVolumeClaim>;
  /** Claims and volumes, by UID. */
  readonly #queue: WorkQueue;

  constructor({ api, clock }: Cluster) {
    this.#api = api;
    this.#finder = new VolumeFinder(api);
    this.#claims = api.of("PersistentVolumeClaim").index(
      ({ status }) => status.phase,
      ({ spec, status }) => [(status.phase === "Bound" && spec.volumeName) || UNBOUND],
    );
    this.#queue = new WorkQueue(clock, (uid) => {
      const object = api.byUid<PersistentVolumeClaim | PersistentVolume>(uid);
      if (object?.kind === "PersistentVolume") this.#syncVolume(object as PersistentVolume);
      else if (object) this.#syncClaim(object as PersistentVolumeClaim);
    });
    // Binding takes four writes, so the scheduler first finds unbound a claim that comes with its pod.
    const newClaims = new WorkQueue(clock, (uid) => this.#queue.add(uid));
    api.of("PersistentVolumeClaim").watch((previous, current) => {
      if (previous && !current) this.#enqueue(this.#finder.naming(previous));
      else if (current && !previous) newClaims.add(current.metadata.uid);
      else if (current && previous?.spec !== current.spec) this.#enqueue([current]);
    });
    api.of("PersistentVolume").watch((previous, current) => this.#onVolume(previous, current));
    api.of("StorageClass").watch(() => this.#enqueue(this.#claims.get(UNBOUND)));
  }

  #enqueue(objects: readonly (PersistentVolumeClaim | PersistentVolume)[]): void {
    for (const { metadata } of objects) this.#queue.add(metadata.uid);
  }

  #onVolume(previous: PersistentVolume | undefined, current: PersistentVolume | undefined): void {
    const volume = current ?? previous;
    if (!volume || (previous?.spec === current?.spec && previous?.metadata.labels === current?.metadata.labels)) return;
    this.#enqueue([volume, ...this.#claims.get(volume.metadata.name)]);
    if (current && !current.spec.claimRef?.uid) this.#enqueue(this.#claims.get(UNBOUND));
  }

  #syncClaim(claim: PersistentVolumeClaim): void {
    const api = this.#api;
    if (claim.spec.volumeName) return this.#bindByName(claim, claim.spec.volumeName);
    if (isTerminating(claim)) return;
    const storageClassName = classOf(claim) === undefined && defaultClass(api)?.metadata.name;
    if (storageClassName) claim = api.update({ ...claim, spec: { ...claim.spec, storageClassName } });

    const waits = waitsForConsumer(api, claim);
    const volume = this.#finder.setAsideFor(claim) ?? (waits ? undefined : this.#finder.bestFor(claim));
    if (volume) return bind(api, claim, volume);
    if (waits)
      return this.#event(
        claim,
        "Normal",
        "WaitForFirstConsumer",
        "waiting for first consumer to be created before binding",
      );
    this.#provision(claim);
  }

  #provision(claim: PersistentVolumeClaim): void {
    const fail = (why: string): void => this.#event(claim, "Warning", "ProvisioningFailed", why);
    const [name, settings] = [classOf(claim), classFor(this.#api, claim)];
    if (name === "") {
      const message = "no persistent volumes available for this claim and no storage class is set";
      return this.#event(claim, "Normal", "FailedBinding", message);
    }
    if (!settings) return fail(`storageclass.storage.k8s.io "${name}" not found`);
    if (!canProvision(settings)) return fail(`no volume plugin matched name: ${settings.provisioner}`);
    provision(this.#api, claim, settings);
  }

  #bindByName(claim: PersistentVolumeClaim, name: string): void {
    const api = this.#api;
    const volume = api.of("PersistentVolume").get("", name);
    const wasBound = claim.status.phase !== "Pending";
    if (!volume) {
      if (wasBound)
        return this.#lose(claim, "ClaimLost", "Bound claim has lost its PersistentVolume. Data on the volume is lost!");
      // A claim that was exported from a cluster had its volume there.
      const isExported = claim.metadata.annotations?.[BIND_COMPLETED] !== undefined;
      if (isExported && api.referenced.find("PersistentVolume", undefined, name) === "assumed")
        provision(api, claim, ASSUMED_CLASS);
      return;
    }
    if (isMeantFor(volume, claim) || (wasBound && !volume.spec.claimRef)) return bind(api, claim, volume);
    if (wasBound)
      return this.#lose(
        claim,
        "ClaimMisbound",
        "Two claims are bound to the same volume, this one is bound incorrectly",
      );
    if (volume.spec.claimRef)
      return this.#event(claim, "Warning", "FailedBinding", `volume "${name}" already bound to a different claim.`);
    const why = mismatch(volume, claim);
    if (why) this.#event(claim, "Warning", "VolumeMismatch", `Cannot bind to requested volume "${name}": ${why}`);
    else bind(api, claim, volume);
  }

  #lose(claim: PersistentVolumeClaim, reason: string, message: string): void {
    if (claim.status.phase === "Lost") return;
    this.#api.updateStatus(claim, { phase: "Lost" });
    this.#event(claim, "Warning", reason, message);
  }

  #syncVolume(volume: PersistentVolume): void {
    const api = this.#api;
    const { claimRef, persistentVolumeReclaimPolicy: policy } = volume.spec;
    if (!claimRef?.uid) return void api.updateStatus(volume, { phase: "Available" });
    if (api.byUid(claimRef.uid)) return;

    const released = api.updateStatus(volume, { phase: "Released" });
    // Only a provisioner deletes a volume, and only one that it made.
    if (policy === "Delete" && wasProvisioned(released)) api.delete(released);
    if (policy === "Recycle") this.#recycle(released);
  }

  /** A volume that the user set aside for a claim stays so. */
  #recycle(volume: PersistentVolume): void {
    const { [BOUND_BY_CONTROLLER]: wasFree, ...annotations } = volume.metadata.annotations ?? {};
    const claimRef = wasFree ? undefined : { ...volume.spec.claimRef, uid: undefined };
    this.#api.update({ ...volume, metadata: { ...volume.metadata, annotations }, spec: { ...volume.spec, claimRef } });
  }

  #event(claim: PersistentVolumeClaim, type: "Normal" | "Warning", reason: string, message: string): void {
    this.#api.events.record(claim, { source, type, reason, message });
  }
}
