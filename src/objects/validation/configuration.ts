import { checkConfigKey } from "../names";
import { getField } from "../plain";
import type { ConfigMap, Secret } from "../schemas/configuration";
import type { Labels } from "../types";
import { isSame, type Causes } from "./causes";

const MOST_BYTES = 2 ** 20;
const FROZEN = "field is immutable when `immutable` is set";

const REQUIRED_KEYS = new Map([
  ["kubernetes.io/tls", ["tls.crt", "tls.key"]],
  ["kubernetes.io/dockerconfigjson", [".dockerconfigjson"]],
  ["kubernetes.io/dockercfg", [".dockercfg"]],
  ["kubernetes.io/ssh-auth", ["ssh-privatekey"]],
]);

const textBytes = (data: Labels = {}): number => new TextEncoder().encode(Object.values(data).join("")).length;

const base64Bytes = (data: Labels = {}): number =>
  Object.values(data).reduce((sum, value) => sum + atob(value).length, 0);

function validateKeys(causes: Causes, path: string, data: Labels = {}): void {
  for (const key of Object.keys(data)) causes.syntax(`${path}[${key}]`, key, checkConfigKey);
}

function validateFrozen<T extends ConfigMap | Secret>(
  causes: Causes,
  object: T,
  previous: T | undefined,
  fields: (keyof T & string)[],
): void {
  if (!previous?.immutable) return;
  for (const field of ["immutable" as const, ...fields])
    if (!isSame(object[field], previous[field])) causes.forbidden(field, FROZEN);
}

export function validateConfigMap(causes: Causes, map: ConfigMap, _: unknown, previous?: ConfigMap): void {
  validateFrozen(causes, map, previous, ["data", "binaryData"]);
  validateKeys(causes, "data", map.data);
  for (const key of Object.keys(map.data ?? {}))
    if (getField(map.binaryData, key) !== undefined)
      causes.invalid(`data[${key}]`, key, "duplicate of key present in binaryData");
  validateKeys(causes, "binaryData", map.binaryData);
  if (textBytes(map.data) + base64Bytes(map.binaryData) > MOST_BYTES) causes.tooLong("[]", MOST_BYTES);
}

export function validateSecret(causes: Causes, secret: Secret, _: unknown, previous?: Secret): void {
  if (previous) causes.immutable("type", secret.type, previous.type);
  validateFrozen(causes, secret, previous, ["data"]);
  validateKeys(causes, "data", secret.data);
  if (base64Bytes(secret.data) > MOST_BYTES) causes.tooLong("data", MOST_BYTES);
  for (const key of REQUIRED_KEYS.get(secret.type ?? "") ?? [])
    if (getField(secret.data, key) === undefined) causes.required(`data[${key}]`);
}
