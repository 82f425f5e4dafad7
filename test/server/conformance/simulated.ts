import { setTimeout as sleep } from "node:timers/promises";
import { Simulation } from "../../../src";
import { serve } from "../../../src/server";
import { MISSING_IMAGE } from "./objects";
import { Session, type Answers } from "./session";
import type { Topic } from "./transcript";

/** Time stands still but for these steps, so no answer depends on the machine's speed. */
const STEP = "100ms";

/** Questions a new simulation that is set up as the lab's cluster is. */
export async function askSimulation(topic: Topic, kubernetesVersion: string): Promise<Answers> {
  const sim = new Simulation({ kubernetesVersion, assumeObjectsExist: false });
  sim.behave({ match: { image: MISSING_IMAGE }, imagePull: { fails: true } });
  const server = await serve(sim, { speed: 0 });
  const pause = async () => {
    sim.advance(STEP);
    await sleep(1);
  };
  const session = new Session({ url: server.url, token: server.token, pause });
  try {
    await topic(session);
    return session.answers;
  } finally {
    await server.close();
  }
}
