import { setTimeout as sleep } from "node:timers/promises";
import { transcribe, type Transcript } from "../../test/server/conformance/transcript";
import type { Access } from "../script";

const POLL_PERIOD = 50;

export default (access: Access): Promise<Transcript> => transcribe({ ...access, pause: () => sleep(POLL_PERIOD) });
