import { selectorOf, type SlicePorts } from "../controllers/endpoints/endpoint";
import { InputError } from "../errors";
import { show } from "../objects/manifest-error";
import type { IntOrString, Pod, Service, ServicePort } from "../objects/types";
import type { Assume } from "./assume";
import { describePorts, ownerOf, serverAt, type Server } from "./ports";

export function checkSelectsPods(service: Service): void {
  if (selectorOf(service)) return;
  const { name } = service.metadata;
  throw new InputError("reference", `service/${name} selects no pods: it has no selector, or is an ExternalName`);
}

/** The port of a Service to which requests are sent. */
export class ChosenPort {
  readonly #chosen: ServicePort | undefined;
  #name: string;

  /** @param wanted By default the first. */
  constructor(
    private readonly service: Service,
    private readonly wanted: IntOrString | undefined,
  ) {
    checkSelectsPods(service);
    const { ports = [] } = service.spec;
    this.#chosen = ports.find((port) => wanted === undefined || wanted === port.name || wanted === port.port);
    if (wanted !== undefined && !this.#chosen) {
      const problem = `service/${service.metadata.name} has no port ${show(wanted)}. ${describePorts(ports)}`;
      throw new InputError("options.port", problem);
    }
    this.#name = this.#chosen?.name ?? "";
  }

  /** Clients know the number, and slices only the name. */
  serviceChanged({ spec }: Service): void {
    const chosen = this.#chosen;
    const same = spec.ports?.find(({ port, protocol }) => port === chosen?.port && protocol === chosen.protocol);
    if (same) this.#name = same.name ?? "";
  }

  /** @param targets Where each of the Service's ports leads in this pod. */
  serverIn(targets: SlicePorts, { spec }: Pod, assume: Assume): Server | undefined {
    const chosen = this.#chosen;
    const target = targets.find((port) => (port.name ?? "") === this.#name)?.port;
    if (chosen && target === undefined) return undefined;
    const server = serverAt(spec, target, assume);
    const container = server?.container;
    const leadsElsewhere = ({ port = 0 }): boolean => (ownerOf(spec, port)?.name ?? container) !== container;
    if (this.wanted === undefined && targets.some(leadsElsewhere))
      assume("routing", "port", () => ({
        message: `The Service's ports lead to different containers, and requests are assumed to go to its first, ${chosen?.port}.`,
        declare: `sim.traffic("service/${this.service.metadata.name}", { ...options, port: ${chosen?.port} })`,
      }));
    return server;
  }
}
