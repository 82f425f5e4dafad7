import { configMap, container, enter, idlePod, metadataOnly, workload } from "../objects";
import type { Session } from "../session";

export async function fieldValidation(api: Session): Promise<void> {
  const at = await enter(api, "fields");
  const pods = at("pods");
  const misspelt = (name: string) => idlePod(name, { containers: [container({ imagePolicy: "Never" })] });
  const containers = { part: ({ spec }: { spec: Record<string, unknown> }) => spec.containers };

  await api.post("an unknown field warns by default", pods, misspelt("a"), containers);
  await api.post("Warn", `${pods}?fieldValidation=Warn`, misspelt("b"), containers);
  await api.post("Ignore", `${pods}?fieldValidation=Ignore`, misspelt("c"), containers);
  await api.post("Strict", `${pods}?fieldValidation=Strict`, misspelt("d"));
  await api.post("Strict with nothing wrong", `${pods}?fieldValidation=Strict`, idlePod("d"), metadataOnly);
  await api.post("a bad fieldValidation", `${pods}?fieldValidation=strict`, idlePod("e"));
  const twice = { ...idlePod("e", { colour: "red" }), extra: 1 };
  await api.post("two unknown fields, Strict", `${pods}?fieldValidation=Strict`, twice);
  await api.post("two unknown fields, Warn", pods, twice, metadataOnly);
  await api.post("a field in the wrong case", pods, idlePod("f", { RestartPolicy: "Never" }), {
    part: ({ spec }) => spec.restartPolicy,
  });
  await api.post("a warning beside a refusal", pods, idlePod("g", { colour: "red", containers: [] }));

  const strict = `${pods}/a?fieldValidation=Strict`;
  await api.patch("a merge patch, Warn", "merge", `${pods}/a`, { spec: { colour: "red" } }, metadataOnly);
  await api.patch("a merge patch, Strict", "merge", strict, { spec: { colour: "red" } });
  await api.patch("a strategic patch, Strict", "strategic", strict, { spec: { colour: "red" } });
  await api.patch("a JSON patch, Strict", "json", strict, [{ op: "add", path: "/spec/colour", value: "red" }]);

  const deployment = workload("Deployment", "a", { replica: 2 });
  await api.post("a Deployment, Strict", `${at("deployments", "apps/v1")}?fieldValidation=Strict`, deployment);

  const maps = at("configmaps");
  await api.post("a ConfigMap, Warn", maps, { ...configMap("a"), spec: {} });
  await api.put("a replace, Strict", `${maps}/a?fieldValidation=Strict`, { ...configMap("a"), spec: {} });
  await api.post("unknown metadata", maps, configMap("b", { label: { app: "a" } }));
  const repeated = '{"metadata":{"name":"c"},"data":{"a":"1"},"data":{"a":"2"}}';
  await api.post("a repeated field, Strict", `${maps}?fieldValidation=Strict`, repeated);
  await api.post("a repeated field, Warn", maps, repeated);
}
