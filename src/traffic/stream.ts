import type { Subscription } from "../apiserver/audience";
import type { Cause } from "../clock/clock";
import type { ContainerRun } from "../host/container-run";
import type { Hosts } from "../host/hosts";
import { assumptionsAbout, providersOf, TO_LISTEN } from "../host/providers";
import type { Sandbox } from "../host/sandbox";
import { isService } from "../objects/service";
import type { IntOrString, KubeObject, Pod } from "../objects/types";
import { Arrivals, shareOf, type Share } from "./arrivals";
import type { Availability } from "./availability";
import { Backend, keyOf } from "./backend";
import { Failures } from "./failures";
import { followLoadBalancer } from "./follow-load-balancer";
import { followService, podsBehind } from "./follow-service";
import { followWorkload, podsOf } from "./follow-workload";
import { TrafficGuesses } from "./guesses";
import { KeepAlive, type ConnectionHolder } from "./keep-alive";
import type { LoadBalancer } from "./load-balancer";
import type { Fault } from "./outcomes";
import { Proxy, type RoutingLag } from "./proxy";
import type { Follow, ProxyEndpoint } from "./proxy-endpoint";
import { interruptionOf } from "./request-handling";
import { RoutingHistory } from "./routing-history";

export interface StreamSettings {
  readonly rate: number;
  readonly requestTakes?: number;
  readonly routingLag?: number | Partial<RoutingLag>;
  readonly port?: IntOrString;
  readonly keepAlive?: ConnectionHolder | false;
  /** That of the Service, which then stands in for the proxy. */
  readonly loadBalancer?: LoadBalancer;
  readonly availability?: Availability;
}

const NO_ENDPOINT = "No endpoint was ready.";
const NOT_YET_KNOWN = "The proxy had not yet learned of the ready endpoint.";
const NONE_REGISTERED = "The load balancer had no registered pod.";

function followerOf(hosts: Hosts, target: KubeObject, { port, loadBalancer }: StreamSettings): Follow {
  if (!isService(target)) return followWorkload(hosts, target, port);
  return loadBalancer ? followLoadBalancer(hosts, loadBalancer, target, port) : followService(hosts, target, port);
}

/**
 * A steady stream of requests, counted by intervals. It sets no timer: before it takes in a change, and before it is
 * read, it counts the time that has passed by what it knew until then. Requests that did not fail cost nothing.
 */
export class RequestStream {
  readonly namespace: string;
  readonly #arrivals: Arrivals;
  readonly #failures: Failures;
  readonly #guesses: TrafficGuesses;
  readonly #lag: RoutingLag;
  readonly #proxy = new Proxy();
  readonly #routing = new RoutingHistory();
  readonly #keepAlive: KeepAlive | undefined;

  readonly #backends = new Map<Sandbox, Backend[]>();
  /** Those that the API or the load balancer offers, by their id. */
  readonly #offered = new Map<string, Backend>();
  /** Those that fail requests, or are predicted to. */
  readonly #faulty = new Set<Backend>();
  /** The assumptions of those that have been let go. */
  readonly #inherited = new Set<string>();
  readonly #targetAssumptions: readonly string[];
  readonly #candidates: () => Pod[];

  /** Of the keys of `#backends`. */
  readonly #processWatch: Subscription<Sandbox>;
  readonly #unfollow: () => void;
  readonly #unwatch: readonly (() => void)[];
  #countedTo: number;
  #sweptAt = -1;
  #longestRequest = 0;
  #unrouted: Fault;

  constructor(
    private readonly hosts: Hosts,
    target: KubeObject,
    private readonly settings: StreamSettings,
  ) {
    const { assumptions, clock, trace } = hosts.cluster;
    const follow = followerOf(hosts, target, settings);
    this.namespace = target.metadata.namespace ?? hosts.cluster.namespace;
    const candidates = (): Pod[] => (isService(target) ? podsBehind(hosts, target) : podsOf(hosts, target));
    this.#candidates = candidates;
    this.#countedTo = clock.now;
    this.#arrivals = new Arrivals(clock.now, settings.rate);
    this.#failures = new Failures(this.#arrivals);
    if (settings.keepAlive)
      this.#keepAlive = new KeepAlive(settings.keepAlive, {
        arrivals: this.#arrivals,
        routing: this.#routing,
        proxy: this.#proxy,
        faulty: this.#faulty,
        takes: (run) => this.#takes(run),
        inFlightAt: (backend, instant) => this.#inFlightAt(backend, instant),
      });
    this.#guesses = new TrafficGuesses(hosts.cluster, target);
    this.#lag = this.#guesses.lag(settings.loadBalancer ? 0 : settings.routingLag);
    this.#unrouted = { outcome: "unrouted", cause: this.#whyUnrouted };
    this.#targetAssumptions = assumptions.about(target.metadata.uid);

    this.#processWatch = hosts.watchers.subscribe((sandbox) => this.#onChange(sandbox, clock.cause));
    this.#unfollow = follow((id, endpoint) => this.#onEndpoint(id, endpoint), this.#guesses.assume);
    this.#proxy.send(clock.now, { add: 0, remove: 0 });

    const onPower = ({ node, id }: { node: string; id: Cause }): void => {
      for (const sandbox of this.#backends.keys()) if (sandbox.host.name === node) this.#onChange(sandbox, id);
    };
    this.#unwatch = [this.#processWatch.clear, trace.on("node.poweredOff", onPower), trace.on("node.booted", onPower)];
  }

  get sent(): bigint {
    return this.#arrivals.before(this.#now);
  }

  get failures(): Failures {
    this.#catchUp();
    return this.#failures;
  }

  get inFlight(): bigint {
    this.#catchUp();
    return this.#all.reduce((sum, backend) => sum + (this.#inFlightAt(backend)?.count ?? 0n), 0n);
  }

  get assumptionIds(): Set<string> {
    const ofPods = this.#all.flatMap(({ assumptions }) => assumptions.flat());
    const ofCandidates = this.isStopped ? [] : this.#candidateAssumptions();
    return new Set([...this.#guesses.ids, ...this.#targetAssumptions, ...this.#inherited, ...ofPods, ...ofCandidates]);
  }

  get isStopped(): boolean {
    return this.#arrivals.stoppedAt <= this.#now;
  }

  stop(): void {
    if (!this.isStopped) for (const id of this.#candidateAssumptions()) this.#inherited.add(id);
    this.#arrivals.stoppedAt = Math.min(this.#arrivals.stoppedAt, this.#now);
    this.#unfollow();
  }

  get #now(): number {
    return this.hosts.cluster.clock.now;
  }

  get #whyUnrouted(): string {
    if (this.settings.loadBalancer) return NONE_REGISTERED;
    return this.#offered.size > 0 ? NOT_YET_KNOWN : NO_ENDPOINT;
  }

  get #all(): Backend[] {
    return [...this.#backends.values()].flat();
  }

  /** A guess may be all that has kept a pod from becoming an endpoint, or what the pods need from being up. */
  #candidateAssumptions(): string[] {
    const pods = this.#candidates();
    return assumptionsAbout(this.hosts, [...pods, ...providersOf(this.hosts, pods, [...TO_LISTEN, "requests"])]);
  }

  #onEndpoint(id: string, endpoint: ProxyEndpoint | undefined): void {
    const old = this.#offered.get(id);
    if (!old && !endpoint) return;
    this.#beforeChange();
    if (old) this.#proxy.note(old);
    if (endpoint) {
      const backend = this.#backendFor(endpoint);
      this.#offered.set(id, backend);
      this.#proxy.note(backend, endpoint);
    } else this.#offered.delete(id);
    const cause = this.#whyUnrouted;
    if (cause !== this.#unrouted.cause || this.settings.loadBalancer)
      this.#unrouted = { outcome: "unrouted", cause, record: this.hosts.cluster.clock.cause };
  }

  #backendFor(endpoint: ProxyEndpoint): Backend {
    const { api, assumptions } = this.hosts.cluster;
    const { sandbox } = endpoint;
    const siblings = this.#backends.get(sandbox) ?? [];
    const known = siblings.find(({ key }) => key === keyOf(endpoint));
    if (known) return known;
    if (!this.settings.loadBalancer) this.#guesses.noteGate(sandbox.pod);
    const owners = api.lineage(sandbox.pod).slice(1);
    const ofOwners = owners.map(({ metadata }) => assumptions.about(metadata.uid));
    const backend = new Backend(endpoint, [sandbox.assumptions, ...ofOwners]);
    this.#backends.set(sandbox, [...siblings, backend]);
    this.#processWatch.add(sandbox);
    this.#track(backend);
    return backend;
  }

  #onChange(sandbox: Sandbox, record: Cause): void {
    if (this.#now >= this.#arrivals.stoppedAt + this.#longestRequest) return this.#unwatch.forEach((end) => end());
    if (!this.#backends.has(sandbox)) return;
    this.#beforeChange();
    for (const backend of this.#backends.get(sandbox) ?? []) {
      this.#interrupt(backend);
      backend.handling = backend.inspect(record);
      this.#track(backend);
    }
  }

  #interrupt(backend: Backend): void {
    const { accepts } = backend.handling;
    const fault = accepts && interruptionOf(accepts.runs);
    if (!fault || accepts.from >= this.#now) return;
    const takes = this.#takes(accepts.runs[0]);
    if (takes === undefined) this.#guesses.instantRequests(accepts.runs[0]);
    this.settings.availability?.onStoppedAnswering(backend, Math.min(accepts.to, this.#now - (takes ?? 0)));
    const share = this.#inFlightAt(backend);
    if (share) this.#failures.inFlight(backend, fault, share, this.#now);
  }

  #track(backend: Backend): void {
    const { accepts, keeper } = backend.handling;
    this.#faulty.add(backend);
    if (keeper && this.#keepAlive) this.#guesses.evenArrivals(keeper);
    if (this.settings.keepAlive !== undefined) keeper?.addClient(backend, () => this.#busyUntil(backend));
    if (accepts) this.#longestRequest = Math.max(this.#longestRequest, this.#takes(accepts.runs[0]) ?? 0);
  }

  #takes({ spec }: ContainerRun): number | undefined {
    return this.settings.requestTakes ?? spec.program.declared.requestTakes;
  }

  /** A request that ends at this very instant has been served. */
  #inFlightAt(backend: Backend, instant = this.#now): Share | undefined {
    const { accepts } = backend.handling;
    const takes = accepts && this.#takes(accepts.runs[0]);
    if (!takes) return undefined;
    const kept = backend.kept?.count;
    const { first, end } = this.#arrivals.between(accepts.from, kept ? instant : Math.min(accepts.to, instant));
    const ended = this.#arrivals.upTo(instant - takes);
    const share = this.#routing.shareOf(backend, { first: first > ended ? first : ended, end });
    return share && kept && share.count > kept ? { ...share, count: kept } : share;
  }

  #busyUntil(backend: Backend): number {
    this.#catchUp();
    this.#keepAlive?.keepConnections(this.#now);
    return backend.kept?.busyUntil ?? -Infinity;
  }

  /** Backends are let go here and not on a read, so that reading leaves no mark. */
  #beforeChange(): void {
    this.#catchUp();
    if (this.#sweptAt === this.#now) return;
    this.#sweptAt = this.#now;
    for (const backend of this.#faulty) {
      if (backend.handling.accepts || !backend.isGone || this.#proxy.knows(backend)) continue;
      for (const id of backend.assumptions.flat()) this.#inherited.add(id);
      this.#faulty.delete(backend);
      const others = this.#backends.get(backend.sandbox)?.filter((other) => other !== backend) ?? [];
      if (others.length > 0) this.#backends.set(backend.sandbox, others);
      else {
        this.#backends.delete(backend.sandbox);
        this.#processWatch.delete(backend.sandbox);
      }
    }
  }

  /** Counts the requests that arrived before the present instant, in which anything can still happen. */
  #catchUp(): void {
    const now = this.#now;
    if (this.#countedTo === now) return;
    this.#proxy.send(this.#countedTo, this.#lag);
    const keepAlive = this.#keepAlive;
    while (this.#countedTo < now) {
      const from = this.#countedTo;
      keepAlive?.keepConnections(from);
      const hasNews = this.#proxy.learn(from);
      const backends = keepAlive?.holder === "client" ? keepAlive.movedClients(from) : hasNews && this.#proxy.backends;
      if (backends) this.#route(from, backends);
      this.#countedTo = Math.min(now, this.#proxy.nextUpdateAt, keepAlive?.nextCloseAfter(from) ?? Infinity);
      this.#count(from, this.#countedTo);
    }
    this.#routing.forgetBefore(this.#arrivals.before(now - this.#longestRequest));
  }

  #route(from: number, backends: readonly Backend[]): void {
    this.#routing.begin(this.#arrivals.before(from), backends);
    this.settings.availability?.onRouting(from, backends);
  }

  /** The endpoints in use stay the same throughout. */
  #count(from: number, to: number): void {
    this.settings.availability?.onTimePassed({ from, to });
    if (this.#routing.isEmpty) {
      const all = shareOf(this.#arrivals.between(from, to), 0, 1);
      return this.#failures.onArrival(undefined, this.#unrouted, { from, to }, all);
    }
    for (const backend of this.#faulty) {
      const { faults, accepts } = backend.handling;
      if (accepts && accepts.from <= from && accepts.to === Infinity) this.#faulty.delete(backend);
      else if (this.#routing.includes(backend))
        for (const each of faults) {
          const span = { from: Math.max(from, each.from), to: Math.min(to, each.to) };
          if (span.from >= span.to) continue;
          const share = this.#routing.shareOf(backend, this.#arrivals.between(span.from, span.to));
          const failed = share && this.#keepAlive ? this.#keepAlive.notCarried(backend, share) : share;
          this.#failures.onArrival(backend, each.fault, span, failed);
        }
    }
  }
}
