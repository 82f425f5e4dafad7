import type { Cluster } from "../apiserver/cluster";
import type { Engine } from "../simulation/engine";
import type { Simulation } from "../simulation/simulation";
import type { Catalog } from "./discovery/catalog";
import type { Faults } from "./faults";
import type { AppliedFields } from "./rest/apply";
import type { Snapshots } from "./rest/snapshots";
import type { Time } from "./time/time";
import type { History } from "./watch/history";
import type { Streams } from "./watch/streams";

/** What the requests to one server share. */
export interface ServerState {
  readonly simulation: Simulation;
  readonly cluster: Cluster;
  readonly engine: Engine;
  readonly token: string;
  readonly time: Time;
  readonly catalog: Catalog;
  readonly history: History;
  readonly snapshots: Snapshots;
  readonly streams: Streams;
  readonly applied: AppliedFields;
  readonly faults: Faults;
}
