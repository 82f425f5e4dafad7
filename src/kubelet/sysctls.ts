import type { PodSpec } from "../objects/types";
import { matchesGlob } from "../trace/glob";
import type { RuleName, Rules } from "../versions/rules";
import type { Rejection } from "./rejection";
import type { KubeletConfig } from "./context";

/** Each with the rule of the releases that count it as safe, unless all do. */
const SAFE = new Map<string, RuleName | undefined>([
  ["kernel.shm_rmid_forced", undefined],
  ["net.ipv4.ip_local_port_range", undefined],
  ["net.ipv4.tcp_syncookies", undefined],
  ["net.ipv4.ping_group_range", undefined],
  ["net.ipv4.ip_unprivileged_port_start", "unprivilegedPortSysctlIsSafe"],
  ["net.ipv4.ip_local_reserved_ports", "reservedPortsSysctlIsSafe"],
  ["net.ipv4.tcp_fin_timeout", "keepaliveSysctlsAreSafe"],
  ["net.ipv4.tcp_keepalive_time", "keepaliveSysctlsAreSafe"],
  ["net.ipv4.tcp_keepalive_intvl", "keepaliveSysctlsAreSafe"],
  ["net.ipv4.tcp_keepalive_probes", "keepaliveSysctlsAreSafe"],
  ["net.ipv4.tcp_rmem", "bufferSysctlsAreSafe"],
  ["net.ipv4.tcp_wmem", "bufferSysctlsAreSafe"],
  ["net.ipv4.tcp_slow_start_after_idle", "idleSysctlsAreSafe"],
  ["net.ipv4.tcp_notsent_lowat", "idleSysctlsAreSafe"],
]);

function faultOf(name: string, spec: PodSpec, config: KubeletConfig, rules: Rules): string | undefined {
  const rule = SAFE.get(name);
  const isSafe = SAFE.has(name) && (!rule || rules[rule]);
  if (!isSafe && !config.allowedUnsafeSysctls.some((pattern) => matchesGlob(pattern, name))) return "not allowlisted";
  if (name.startsWith("net.")) return spec.hostNetwork ? "not allowed with host net enabled" : undefined;
  return spec.hostIPC ? "not allowed with host ipc enabled" : undefined;
}

export function checkSysctls(spec: PodSpec, config: KubeletConfig, rules: Rules): Rejection | undefined {
  for (const { name = "" } of spec.securityContext?.sysctls ?? []) {
    const dotted = /^[^.]*\//.test(name) ? name.replaceAll("/", ".") : name;
    const fault = faultOf(dotted, spec, config, rules);
    if (fault) return { reason: "SysctlForbidden", message: `forbidden sysctl: "${dotted}" ${fault}` };
  }
  return undefined;
}
