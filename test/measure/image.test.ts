import { expect, test } from "vitest";
import { kubeletSim, workload } from "../cli/command";
import { behaviorsIn, here } from "./fixtures";

const IMAGE = here("exports/image.json");
const measureImage = (data) => kubeletSim(["measure", "--image", "-"], { input: JSON.stringify(data) });

test("reads docker inspect", async () => {
  const { stdout } = await kubeletSim(["measure", "--image", IMAGE]);
  expect(behaviorsIn(stdout)).toEqual([
    {
      match: { image: "example.com/web:*" },
      entrypoint: ["tini", "--", "node", "server.js"],
      imageUser: 1000,
      stopSignal: "SIGQUIT",
      ports: [443, 8080],
    },
  ]);
  expect(stdout).toContain("EXPOSE 53/udp");
});

test.each([
  [{}, { entrypoint: [], imageUser: "root" }],
  [
    { Entrypoint: [""], Cmd: ["server"] },
    { entrypoint: ["server"], imageUser: "root" },
  ],
  [
    { Entrypoint: null, Cmd: ["/bin/sh", "-c", "server"], User: "www:www", StopSignal: "3", ExposedPorts: { 80: {} } },
    { entrypoint: ["/bin/sh", "-c", "server"], imageUser: "www", stopSignal: "SIGQUIT", ports: [80] },
  ],
])("reads the configuration %j, as skopeo and crane print it", async (config, behavior) => {
  expect(behaviorsIn((await measureImage({ architecture: "amd64", os: "linux", config })).stdout)).toEqual([behavior]);
});

const DIGEST = `sha256:${"a".repeat(64)}`;

test.each([
  [{ RepoTags: ["example.com:5000/web:1"], RepoDigests: [`web@${DIGEST}`] }, "example.com:5000/web:*"],
  [{ RepoTags: [], RepoDigests: [`example.com:5000/web@${DIGEST}`] }, "example.com:5000/web@*"],
  [{ Config: { Image: `web:1@${DIGEST}` } }, "web:*"],
  [{ Config: { Image: "4cdc5dd7eaad" } }, undefined],
])("the match for %j", async (inspected, image) => {
  const [{ match }] = behaviorsIn((await measureImage([{ Config: {}, ...inspected }])).stdout);
  expect(match?.image).toBe(image);
});

test("a manifest's args replace CMD", async () => {
  const input = JSON.stringify(workload({ app: { args: ["node", "worker.js"] } }));
  const { stdout } = await kubeletSim(["measure", "--image", IMAGE, "--manifest", "-"], { input });
  expect(behaviorsIn(stdout)).toMatchObject([{ match: { workload: "web" }, entrypoint: ["tini", "--"] }]);
});

test("text stays text, in values and in comments", async () => {
  const words = [
    "off",
    "0755",
    "1s",
    "a: b # c",
    '"]\n- exit: {}',
    "\x1b[2J\x85\u2028\u202e\ufeff\x7f",
    "é😀",
    "*a",
    "",
  ];
  const User = "x\n    listensAfter: 9s\u2028";
  const { stdout } = await measureImage({
    config: { Entrypoint: words, Cmd: ["z"], User, ExposedPorts: { "\n- {}": {} } },
  });
  expect(behaviorsIn(stdout)).toEqual([{ entrypoint: [...words, "z"], imageUser: User.split(":")[0] }]);
  expect(stdout).toMatch(/^[\n -~é😀]*$/u);
});

test.each([
  [[], "this holds no image"],
  [{ Name: "web", Layers: [] }, "give `skopeo inspect` the flag --config"],
  [{ schemaVersion: 2, config: { digest: "sha256:0" } }, "use `crane config`"],
  [workload(), "pods go to --pods"],
  ["Error: no such image", "this has no image configuration"],
  [{ config: { Cmd: "server" } }, "config.Cmd: expected array"],
  [{ config: { StopSignal: "SIGSTAHP" } }, "is not a known signal"],
])("refuses %j", async (data, message) => {
  expect(await measureImage(data)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});
