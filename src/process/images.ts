// What an image's name says of its shell. It is only a hint, so whatever rests on it is a guess.
import type { Shell } from "./shell/launchers";

const RED_HAT = /(^|[/:-])(ubi\d*|rhel\d*|centos|fedora|rockylinux|almalinux|amazonlinux)($|[/:@-])|redhat/;
/** Official images that are built on Alpine, though their names do not say so. */
const OFFICIAL_ON_ALPINE = /^((.*\/)?library\/|docker\.io\/)?(caddy|consul|docker|eclipse-mosquitto|traefik|vault)$/;
/** The same for other publishers, some of whom build on BusyBox itself. */
const OTHERS_ON_ALPINE = [
  /(^|\/)(curlimages\/curl|curl\/curl|grafana\/grafana|ingress-nginx\/controller|natsio\/nats-box)$/,
  /(^|\/)hashicorp\/(consul|terraform|vault)(-enterprise)?$/,
  /(^|\/)(prom|prometheus)\/(alertmanager|node-exporter|prometheus|pushgateway)$/,
];

export function guessShell(image: string): Shell | "none" {
  if (/distroless|(^|\/)scratch($|[:@])/.test(image)) return "none";
  if (/busybox|alpine/.test(image)) return "busybox";
  if (RED_HAT.test(image)) return "bash";
  if (/debian|ubuntu/.test(image)) return "dash";
  const repository = image.replace(/@.*/, "").replace(/:[^/]*$/, "");
  return [OFFICIAL_ON_ALPINE, ...OTHERS_ON_ALPINE].some((pattern) => pattern.test(repository)) ? "busybox" : "dash";
}
