import { createServer } from "node:http";

const server = createServer(({ url }, response) => setTimeout(() => response.end("ok"), url === "/ready" ? 0 : 290));
process.on("SIGTERM", () => server.close());
server.listen(Number(process.env.PORT), "127.0.0.1");
