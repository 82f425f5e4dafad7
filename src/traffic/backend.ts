import type { Cause } from "../clock/clock";
import type { Sandbox } from "../host/sandbox";
import type { Listing } from "./listing";
import { always, receptionOf, type Reception } from "./reception";

/** A container at an address. It holds on to the pod's processes, which can outlive the pod in the API. */
export class Backend {
  /** Sorts by the pod's name. */
  readonly key: string;
  /** As of the last change, so that the time before a change can be counted after it. */
  reception: Reception;

  /** @param assumptions The live lists of the ids that bear on the pod and on its controllers. */
  constructor(
    private readonly listing: Listing,
    readonly assumptions: readonly (readonly string[])[],
  ) {
    this.key = keyOf(listing);
    this.reception = this.look(undefined);
  }

  get sandbox(): Sandbox {
    return this.listing.sandbox;
  }

  /** Nothing runs at its address any more. */
  get isGone(): boolean {
    const { ready, ip } = this.sandbox.status;
    return !ready || ip !== this.listing.address;
  }

  /** @param record What has just happened to the pod or its node. */
  look(record: Cause): Reception {
    const { host, status } = this.sandbox;
    if (!host.powered) return always({ outcome: "timedOut", cause: `The node "${host.name}" had no power.`, record });
    if (status.ip === this.listing.address) return receptionOf(this.sandbox, this.listing.container);
    return always({ outcome: "refused", cause: "The pod lost its address when its node went down.", record });
  }
}

export function keyOf({ sandbox: { about }, address, container }: Listing): string {
  return `${about.pod} ${about.uid} ${address} ${container}`;
}
