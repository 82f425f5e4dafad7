import { createHash } from "node:crypto";
import type { V1Container } from "@kubernetes/client-node";
import { needsShell } from "./commands";
import { UNREACHABLE_REGISTRY } from "./kinds";
import type { Behavior } from "./scenario";

/** What an image has besides the puppet. */
export interface Image {
  shell?: "debian" | "busybox";
  user?: string;
  stopSignal?: string;
}

const REGISTRY = /[a-zA-Z0-9-]+([.:][a-zA-Z0-9-]+)+\//;
const COMPONENT = /[a-z0-9]+([._-]+[a-z0-9]+)*/;
const TAG_AND_DIGEST = /(:\w[\w.-]*)?(@sha256:[0-9a-f]{64})?/;
const WELL_FORMED = new RegExp(
  `^(${REGISTRY.source})?${COMPONENT.source}(/${COMPONENT.source})*${TAG_AND_DIGEST.source}$`,
);

/** Whether the kubelet gets the name as written, so as to fail on it. */
export const keepsItsName = (name: string): boolean => name.startsWith(UNREACHABLE_REGISTRY) || !WELL_FORMED.test(name);

/** The image that stands in for a container's own. */
export function imageFor(container: V1Container, behavior: Behavior): Image {
  const shell = /busybox|alpine/.test(container.image ?? "") ? "busybox" : "debian";
  return {
    shell: needsShell(container, behavior) ? shell : undefined,
    user: behavior.imageUser === "root" ? undefined : behavior.imageUser?.toString(),
    stopSignal: behavior.stopSignal,
  };
}

export function nameOfImage(image: Image): string {
  const digest = createHash("sha256").update(JSON.stringify(image)).digest("hex");
  return `localhost/puppet:${digest.slice(0, 8)}`;
}
