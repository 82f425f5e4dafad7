import { setTimeout as sleep } from "node:timers/promises";
import Fastify from "fastify";

const app = Fastify();
app.get("/", () => sleep(100, "ok"));
app.get("/ready", async () => "ok");
app.addHook("preClose", () => sleep(2000));
process.on("SIGTERM", () => app.close());
await app.listen({ port: Number(process.env.PORT), host: "127.0.0.1" });
