import { UsageError } from "../errors";
import { worldOf, type Simulation } from "../simulation/simulation";
import { bootstrap } from "./bootstrap";
import { makeToken, removeKubeconfig, writeKubeconfig } from "./credentials";
import { Catalog } from "./discovery/catalog";
import { Faults } from "./faults";
import { handle } from "./http/handler";
import { listen } from "./http/listener";
import { AppliedFields } from "./rest/apply";
import { Snapshots } from "./rest/snapshots";
import type { Server } from "./serve";
import type { ServerState } from "./state";
import type { Time } from "./time/time";
import { History } from "./watch/history";
import { Streams } from "./watch/streams";

/** Two servers would each move the clock. */
const served = new WeakSet<Simulation>();

/** Wires the parts of a server together. */
export async function startServer(simulation: Simulation, time: Time, port = 0): Promise<Server> {
  const { cluster, engine } = worldOf(simulation);
  engine.checkIdle();
  const listener = await listen(port);
  if (served.has(simulation)) {
    await listener.close();
    throw new UsageError("This simulation is being served already. Close that server first.");
  }

  const token = makeToken();
  let kubeconfig: string;
  try {
    kubeconfig = writeKubeconfig(listener.url, token, cluster.namespace);
  } catch (error) {
    await listener.close();
    throw error;
  }

  served.add(simulation);
  const stopBootstrap = bootstrap(simulation);
  const catalog = new Catalog(cluster, simulation.settings.kubernetesVersion);
  const streams = new Streams();
  const history = new History(cluster.api, (groupKind, name) => streams.wake(groupKind, name));
  const faults = new Faults(cluster, streams);
  const state: ServerState = {
    simulation,
    cluster,
    engine,
    token,
    time,
    catalog,
    streams,
    history,
    faults,
    snapshots: new Snapshots(cluster, history),
    applied: new AppliedFields(cluster),
  };
  listener.http.on("request", (request, response) => void handle(state, request, response));
  time.start(listener);

  const close = async (): Promise<void> => {
    served.delete(simulation);
    time.stop();
    history.stop();
    stopBootstrap();
    streams.cutAll();
    removeKubeconfig(kubeconfig);
    await listener.close();
    time.failure.throwIfUnreported();
  };
  let closing: Promise<void> | undefined;
  return {
    url: listener.url,
    kubeconfig,
    token,
    dropWatches: (options) => faults.dropWatches(options),
    expireHistory: () => history.expire(),
    failRequests: (fault) => faults.failRequests(fault),
    close: () => (closing ??= close()),
  };
}
