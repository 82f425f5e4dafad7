import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import type { IncomingHttpHeaders } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const NAME = "kubelet-sim";

export function makeToken(): string {
  return randomBytes(24).toString("hex");
}

function isSameSecret(given: unknown, secret: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return typeof given === "string" && timingSafeEqual(digest(given), digest(secret));
}

export function hasToken(headers: IncomingHttpHeaders, token: string): boolean {
  const bearer = /^Bearer +(.*)$/i.exec(headers.authorization ?? "")?.[1];
  return isSameSecret(bearer ?? headers["impersonate-user"], token);
}

/** Returns the file's path. Only its owner can read it, or the folder that it is in. */
export function writeKubeconfig(url: string, token: string, namespace: string): string {
  const kubeconfig = {
    apiVersion: "v1",
    kind: "Config",
    // Without the second field, client-node refuses plain HTTP.
    clusters: [{ name: NAME, cluster: { server: url, "insecure-skip-tls-verify": true } }],
    // Over plain HTTP, client-go sends no token, though it does send whom to act as (clientcmd/client_config.go).
    users: [{ name: NAME, user: { token, as: token } }],
    contexts: [{ name: NAME, context: { cluster: NAME, user: NAME, namespace } }],
    "current-context": NAME,
  };
  const path = join(mkdtempSync(join(tmpdir(), `${NAME}-`)), "kubeconfig");
  writeFileSync(path, `${JSON.stringify(kubeconfig, null, 2)}\n`, { mode: 0o600 });
  return path;
}

export function removeKubeconfig(path: string): void {
  rmSync(dirname(path), { recursive: true, force: true });
}
