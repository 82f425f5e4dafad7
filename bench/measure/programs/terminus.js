import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { createTerminus } from "@godaddy/terminus";

const server = createServer((request, response) => setTimeout(() => response.end("ok"), 100));
createTerminus(server, { healthChecks: { "/ready": async () => {} }, beforeShutdown: () => sleep(2000) });
server.listen(Number(process.env.PORT), "127.0.0.1");
