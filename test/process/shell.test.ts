import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Simulation } from "../../src/index";
import { commandsOf, SHELLS } from "../../src/process/command";
import { stateAt } from "../../src/process/files";
import { forecast } from "../../src/process/forecast";
import { guessShell } from "../../src/process/images";
import { Reading } from "../../src/process/reading";
import { stepAt } from "../../src/process/shell/script";

const image = (sh = "dash") => ({ sh, shIsGuessed: true, hasOwnPids: true, missingPrograms: [] });
const play = (command, shell, env = [], moment = {}) => {
  const container = { name: "app", env, lifecycle: { preStop: { exec: { command } } } };
  return commandsOf(container).play("preStop", image(shell), moment);
};
const read = (text, shell = "dash", env = {}) =>
  play(
    ["sh", "-c", text],
    shell,
    Object.entries(env).map(([name, value]) => ({ name, value })),
  );

const IMAGES = { dash: "debian", bash: "fedora", busybox: "alpine" };
const IGNORES = { exitAfter: Infinity, code: 0 };

/** What SIGTERM does to PID 1, by default a second and a half after its start; `undefined` if that is a guess. */
function reaction(text, shell = "dash", { at = 1500, spec = {} } = {}) {
  const container = { name: "app", image: IMAGES[shell], command: ["sh", "-c", text] };
  const guesses = [];
  const reading = new Reading({ pod: { spec }, owners: [], container }, {}, (kind) => guesses.push(kind));
  const signals = [{ at, signal: "SIGTERM", to: "main" }];
  const { ending } = forecast(reading, { changes: reading.commands.files.initial, signals, stopSignal: "SIGTERM" });
  if (guesses.includes("sigterm")) return undefined;
  return ending ? { exitAfter: ending.at - at, code: ending.code } : IGNORES;
}

describe("whether a shell replaces itself with its last command", () => {
  it.each([
    ["sleep 9", "child", "itself", "itself"],
    ["date && sleep 9", "child", "itself", "itself"],
    ["date; sleep 9", "child", "itself", "itself"],
    ["exec sleep 9", "itself", "itself", "itself"],
    ["sleep 9 && true", "child", "child", "child"],
    ["sleep 9 | cat", "child", "child", "child"],
    ["sleep 9 >/dev/null", "child", "child", "itself"],
    ["date\nsleep 9\n", "child", "itself", "itself"],
    ["TZ=UTC /bin/sleep 9", "child", "itself", "itself"],
    ["if true; then sleep 9; fi", "child", "child", "itself"],
    ["(sleep 9)", "child", "child", "itself"],
    ["f() { sleep 9; }; f", "child", "child", "child"],
    ["trap 'echo bye' HUP; sleep 9", "child", "child", "child"],
  ])("%j runs as %s under dash, %s under bash and %s under BusyBox", (text, ...expected) => {
    expect(SHELLS.map((shell) => stepAt(read(text, shell), 1000).runsAs)).toEqual(expected);
  });

  it("is not kept from it by a substitution in the command's arguments", () => {
    const text = "/entrypoint.sh --id=$((20 + $(echo $HOSTNAME | grep -o '[^-]*$'))) --host=`hostname`";
    expect(read(text, "bash").steps.at(-1)).toMatchObject({ opaque: true, runsAs: "itself" });
  });

  it.each([
    ["nginx:1.27", "dash"],
    ["nginx:1.27-alpine", "busybox"],
    ["registry.access.redhat.com/ubi9/ubi", "bash"],
    ["gcr.io/distroless/static", "none"],
  ])("takes sh in %s to be %s", (image, shell) => expect(guessShell(image)).toBe(shell));
});

describe("the time and the exit code of a script", () => {
  it.each([
    ["sleep 1m 0.5", 60_500, 0, false],
    ["sleep 40; nginx -s quit", 40_000, 0, true],
    ["sleep 5 1>/dev/null 2>&1", 5000, 0, false],
    ["sleep 5 # sleep 6\nsleep 1", 6000, 0, false],
    ["echo 'a; sleep 5' \"b # c; sleep 5\"", 0, 0, false],
    ['echo "a <<b"; sleep 2', 2000, 0, false],
    ["sleep \\\n 5", 5000, 0, false],
    ["echo a |\n sleep 5", 5000, 0, false],
    ["cat <<'EOF' >f\nsleep 9; it's\nEOF\nsleep 2", 2000, 0, true],
    ["echo $(echo a; echo ')') && sleep 2", 2000, 0, false],
    ["sleep 30 && warm-up &", 0, 0, true],
    ["sleep 3 & sleep 1; wait", 3000, 0, false],
    ["false && sleep 5", 0, 1, false],
    ["false || sleep 5 && exit 42", 5000, 42, false],
    ["set -e; false; sleep 5", 0, 1, false],
    ["sleep", 0, 1, false],
    ["tail -F /log", Infinity, 0, false],
    ["tail --pid=1 -f /dev/null", 0, 0, true],
    ["while true; do date; sleep 5; done", Infinity, 0, false],
    ["while true; do if ping db; then break; fi; sleep 1; done", 0, 0, true],
    ["while :; do ping db || exit 0; sleep 1; done", 0, 0, true],
    ["while [ ! -f /done ]; do sleep 1; done", 0, 0, true],
    ["for i in 1 2; do if ping db; then exit 0; fi; done; exit 1", 0, 0, true],
    ["grep -q error /log && exit 1 || exit 0", 0, 0, true],
    ['[ -z "$URL" ] && echo unset && exit 1; sleep 2', 2000, 0, true],
    ["migrate; exit 1", 0, 1, true],
    ["nap() { sleep $1; return 3; }; nap 2; nap 4", 6000, 3, false],
    ['run() { "$@"; }; run sleep 2', 2000, 0, false],
    ["never() { sleep 9; exit 1; }; true", 0, 0, false],
    ["if false; then sleep 1; elif true; then sleep 2; else sleep 3; fi", 2000, 0, false],
    ["if check; then sleep 1; else exit 1; fi", 0, 0, true],
    ["! check", 0, 0, true],
    ["while $(false); do sleep 1; done", 0, 0, false],
    ["(trap 'exit 5' EXIT; true)", 0, 5, false],
    ["! true", 0, 1, false],
    ["for n in 1 2 3; do sleep $n; done", 6000, 0, false],
    ["mode=slow; [[ $mode == slow && -n $mode ]] && sleep 3", 3000, 0, false],
    ["go=true; while $go; do sleep 2; go=false; done", 2000, 0, false],
    ["i=0; while true; do i=$((i+1)); dots=.$dots; sleep 1; done", Infinity, 0, false],
    ["set -o pipefail; false | true", 0, 1, false],
    ["set -e; if false; then :; fi; false || true; sleep 1", 1000, 0, false],
    ["trap 'sleep 2' EXIT; exit 4", 2000, 4, false],
    ["sleep 60 & kill $!; wait", 0, 0, false],
    ["bash -c 'sleep 2; exit 3'", 2000, 3, false],
    ["touch /tmp/a; [ -f /tmp/a ] && rm /tmp/a && test ! -e /tmp/a", 0, 0, false],
    ["cd /tmp; echo x > a; rm -rf /tmp/*; cat ./a", 0, 1, false],
    ["rm -f /tmp/a; touch /tmp/b; cp /tmp/b /tmp/a; cat /tmp/a", 0, 0, true],
  ])("%j takes %d ms and exits %d", (text, takes, exitCode, opaque) => {
    for (const shell of SHELLS) expect(read(text, shell)).toMatchObject({ takes, exitCode, opaque });
  });

  it("reads a variable from the container's env, or as the script sets it", () => {
    expect(read("sleep ${DELAY}", "dash", { DELAY: "7" }).takes).toBe(7000);
    expect(read("DELAY=1; sleep $DELAY", "dash", { DELAY: "7" }).takes).toBe(1000);
    expect(read("DELAY=$(pick); sleep $DELAY", "dash", { DELAY: "7" })).toMatchObject({ takes: 0, opaque: true });
  });

  it("expands $(NAME) in a command or a probe, as the kubelet does, but not in a hook", () => {
    const exec = { command: ["sleep", "$(DELAY)"] };
    const handlers = { livenessProbe: { exec }, lifecycle: { preStop: { exec } } };
    const container = { name: "app", env: [{ name: "DELAY", value: "7" }], ...exec, ...handlers };
    const takes = (use) => commandsOf(container).play(use, image()).takes;
    expect(["main", "liveness", "preStop"].map(takes)).toEqual([7000, 7000, 0]);
  });

  it("finds the script among the shell's options, and takes no script file's -c for the shell's", () => {
    expect(play(["/bin/bash", "-eo", "pipefail", "-c", "--", "sleep 2"]).takes).toBe(2000);
    expect(play(["sh", "run.sh", "-c", "sleep 2"])).toMatchObject({ takes: 0, opaque: true });
  });

  it.each([
    ["check", true],
    ["check >/dev/null", true],
    ["check 2>&1 >/dev/null", true],
    ["check >/dev/null 2>&1", false],
    ["check 1>/dev/null 2>/dev/null", false],
  ])("%j holds the output open: %s", (text, holds) => expect(read(text).steps[0].holdsOutput).toBe(holds));

  it("knows the step of an endless loop at a probe's timeout", () => {
    const script = play(["sh", "-c", "while true; do sleep 2; sleep 3; done"], "dash", [], { timeout: 63_000 });
    expect(stepAt(script, 63_000)).toMatchObject({ from: 62_000, takes: 3000 });
  });

  it("starts no child for a test, but does for a substitution in it", () => {
    expect(read("test -d /proc/1").steps).toEqual([]);
    expect(read('[ imok = "$(echo ruok | nc localhost 2181)" ]').steps).toMatchObject([{ runsAs: "child" }]);
  });
});

describe("SIGTERM to a shell that is PID 1", () => {
  it.each([
    ["sleep 9", IGNORES],
    ["server | tee log", IGNORES],
    ["trap '' TERM; sleep 9", IGNORES],
    ["trap 'exit 0' TERM; trap - TERM; sleep 9", IGNORES],
    ["trap 'exit 0' TERM; sleep infinity", IGNORES],
    ["trap 'exit 0' TERM; server", IGNORES],
    ["trap 'echo bye' TERM; while true; do sleep 1; done", IGNORES],
    ["trap 'exit 0' TERM; sleep 9", { exitAfter: 7500, code: 0 }],
    ["trap 'exit 0' TERM; while true; do sleep 1; done", { exitAfter: 500, code: 0 }],
    ["trap 'sleep 2; exit 3' INT SIGTERM; sleep infinity & wait", { exitAfter: 2000, code: 3 }],
    ["trap : TERM; sleep infinity & wait", { exitAfter: 0, code: 143 }],
    ["stop() { sleep 1; exit 0; }; trap stop TERM; while :; do sleep 5 & wait $!; done", { exitAfter: 1000, code: 0 }],
    ["go=true; trap go=false TERM; while $go; do sleep 1; done; sleep 2", { exitAfter: 2500, code: 0 }],
    ["trap 'touch /tmp/stop' TERM; until [ -f /tmp/stop ]; do sleep 1; done", { exitAfter: 500, code: 0 }],
    ["trap 'exit 0' TERM; while true; do :; done", { exitAfter: 0, code: 0 }],
    ["trap 'exit 0' TERM; server & wait", { exitAfter: 0, code: 0 }],
    ["trap 'exit 0' INT; sleep infinity & wait", IGNORES],
  ])("%j gives %j under every shell", (text, expected) => {
    for (const shell of SHELLS) expect(reaction(text, shell)).toEqual(expected);
  });

  it.each([
    "exec server",
    "trap 'kill $!' TERM; server & wait",
    "trap 'exit 0' TERM; while true; do work; done",
    "trap 'exit 0' TERM; until ready; do sleep 1; done",
    ". /scripts/run.sh",
    "if ready; then exec server; fi",
    "echo 'never closed",
  ])("is left to a guess for %j", (text) => {
    for (const shell of SHELLS) expect(reaction(text, shell)).toBeUndefined();
  });

  it("is handled by bash alone when there is a trap on EXIT", () => {
    const reactions = SHELLS.map((shell) => reaction("trap cleanup EXIT; server", shell));
    expect(reactions).toEqual([IGNORES, { exitAfter: 0, code: 143 }, IGNORES]);
  });

  it("finds its place in a loop that has run for a year", () => {
    const at = 365 * 86_400_000 + 300;
    expect(reaction("trap 'exit 0' TERM; while true; do sleep 1; done", "dash", { at }).exitAfter).toBe(700);
  });

  it("kills a shell that is not PID 1", () => {
    expect(reaction("sleep 9", "dash", { spec: { hostPID: true } })).toEqual({ exitAfter: 0, code: 143 });
  });
});

it("passes over the rounds of a loop with the same result as playing each", () => {
  const actions = [
    "touch /tmp/a",
    "rm -f /tmp/a",
    "sleep 1",
    "sleep 0.3",
    "[ -f /tmp/a ] && sleep 2",
    "rm /tmp/a || sleep 4",
  ];
  const outside = fc.record({ at: fc.nat(20_000), state: fc.constantFrom("present", "absent") });
  const rounds = fc.array(fc.constantFrom(...actions), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(rounds, fc.array(outside, { maxLength: 3 }), (round, others) => {
      const body = `${round.join("; ")}; sleep 0.7;`;
      const given = [{ at: -1, state: "absent" }, ...others].map((change) => ({ ...change, path: "/tmp/a" }));
      const statesOf = (text) => {
        const { changes } = play(["sh", "-c", text], "dash", [], { changes: given });
        return Array.from({ length: 280 }, (_, tenth) => stateAt([...given, ...changes], "/tmp/a", tenth * 100));
      };
      expect(statesOf(`while true; do ${body} done`)).toEqual(statesOf(body.repeat(40)));
    }),
    { seed: 1, numRuns: 200 },
  );
});

describe("any command at all", () => {
  const pieces = [
    ..."sleep|1|0|0.001|99999999999999|infinity|exit|true|false|exec|tail -f|trap|TERM|wait|server|set -e".split("|"),
    ..."while true; do|while|do|done|if|then|fi|for|case|esac|break|{|}|(|)|[|A=1|$A|${|$(|$((|`|'|\"|\\".split("|"),
    ...[";", ";", "&", "&&", "||", "|", "\n", "#", ">", "2>&1", "&>", "<<", "<<EOF", "EOF", "$__proto__"],
  ];
  const simple = fc.constantFrom(
    ..."sleep 1|sleep 0.3|sleep infinity|true|false|server|exit|exit 3|break|continue|return|wait|f|set -e".split("|"),
    ..."touch /tmp/a|rm /tmp/a|rm -f /tmp/*|cat /tmp/a|[ -f /tmp/a ]|echo > /tmp/b|ls /tmp/b|A=$A$A".split("|"),
    ..."kill $!|kill 1|kill -0 $!|pkill server|pgrep server|trap f TERM|trap f EXIT|exec server|npm start".split("|"),
  );
  const { wellFormed } = fc.letrec((tie) => ({
    wellFormed: fc.oneof(
      { maxDepth: 4 },
      simple,
      ...[";", ";", ";", "&&", "||", "|", "&"].map((joint) =>
        fc.tuple(tie("wellFormed"), tie("wellFormed")).map(([a, b]) => `{ ${a} ${joint} ${b}; }`),
      ),
      ...["while A; do B; done", "until A; do B; done", "if A; then B; fi", "{ f() { A; }; B; }", "(A; B)"].map(
        (form) =>
          fc
            .tuple(tie("wellFormed"), tie("wellFormed"))
            .map(([a, b]) => form.replace(/[AB]/g, (x) => (x === "A" ? a : b))),
      ),
    ),
  }));
  const scripts = fc.oneof(
    { arbitrary: wellFormed, weight: 3 },
    fc.array(fc.constantFrom(...pieces), { maxLength: 25, size: "max" }).map((words) => words.join(" ")),
    fc.array(fc.constantFrom(...pieces)).map((words) => words.join("")),
    fc.string({ unit: "binary" }),
  );

  it("gives a time, an exit code and a reaction", () => {
    fc.assert(
      fc.property(scripts, fc.constantFrom(...SHELLS), fc.nat(1e7), (text, shell, age) => {
        const script = read(text, shell, { A: "2" });
        expect(script.takes === Infinity || Number.isSafeInteger(script.takes)).toBe(true);
        expect(script.exitCode & 255).toBe(script.exitCode);
        expect(reaction(text, shell, { at: age })?.exitAfter ?? 0).toBeGreaterThanOrEqual(0);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it("runs as a container's command, probe and hook, in a pod that can then be deleted", () => {
    fc.assert(
      fc.property(scripts, scripts, scripts, (main, probe, hook) => {
        const sh = (text) => ({ command: ["sh", "-c", text] });
        const handlers = { livenessProbe: { exec: sh(probe) }, lifecycle: { preStop: { exec: sh(hook) } } };
        const containers = [{ name: "app", image: "app", ...sh(main), ...handlers }];
        const sim = new Simulation({ trace: "off" });
        sim.apply({ apiVersion: "v1", kind: "Pod", metadata: { name: "web" }, spec: { containers } });
        sim.advance("1m");
        sim.delete("pod/web");
        sim.advance("2m");
        expect(sim.get("pod/web")).toBeUndefined();
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it.each([
    "$(",
    "while true; do ",
    "( ",
    "a && b & ",
    "trap 'sleep 1' TERM; ",
    "<<a\n",
    "\\",
    "a",
    "tail -ff",
    "${a:-",
  ])("is read to its end when it repeats %j for 100 kB", (piece) =>
    expect(read(piece.repeat(100_000 / piece.length)).exitCode).toBe(0),
  );

  it.each([
    ":(){ :|:& };:",
    "f() { f; f; }; f",
    "a=x; while true; do a=$a$a$a$a$a$a$a$a; server $a; done",
    `l="${"1 ".repeat(200)}"; for a in $l; do for b in $l; do for c in $l; do sleep 1; done; done; done`,
    "export X='sh -c \"$X\"'; " + "tini ".repeat(5000),
  ])("is opaque when it would take too long to follow: %#", (text) => expect(read(text).opaque).toBe(true));
});

describe("a function", () => {
  it.for([
    ["t=9; f() { local t=1; sleep $t; }; f; sleep $t", 10],
    ["t=9; f() { local t; t=1; }; f; sleep $t", 9],
    ["t=9; f() { t=1; }; f; sleep $t", 1],
    ["t=9; f() { declare -g t=1; }; f; sleep $t", 1],
    ["t=9; f() { sleep $t; }; t=2 f; f", 11],
    ["g() { t=3; }; f() { local t=1; g; sleep $t; }; t=9; f; sleep $t", 12],
    ["function f { sleep $1; return 1; sleep 50; }; f 2 || f 3", 5],
  ])("in %j takes %d s", ([text, seconds]) => {
    expect(read(text, "bash")).toMatchObject({ takes: seconds * 1000, opaque: false });
  });
});

describe("timeout", () => {
  it.for([
    ["timeout 5 sleep 60", 5000, 124],
    ["timeout -s TERM -k 1 1m sleep 2", 2000, 0],
    ["timeout 3 sh -c 'while true; do sleep 1; done' || true", 3000, 0],
  ])("in %j takes %d ms, and exits %d", ([text, takes, exitCode]) => {
    expect(read(text)).toMatchObject({ takes, exitCode, opaque: false });
  });

  it("is opaque with a limit that is unknown", () => expect(read("timeout $T sleep 9").opaque).toBe(true));
});

describe("an image whose name does not say what it is built on", () => {
  it.for([
    ["traefik:v3", "busybox"],
    ["docker.io/library/caddy", "busybox"],
    ["mirror:5000/hashicorp/vault:1.20@sha256:ab", "busybox"],
    ["hashicorp/vault:1.20-ubi", "bash"],
    ["grafana/grafana:12.0.0-ubuntu", "dash"],
    ["bitnami/consul:1", "dash"],
  ])("%s is assumed to have %s", ([name, shell]) => expect(guessShell(name)).toBe(shell));
});

describe("a script that is sound under bash", () => {
  it.for([
    "x=0; let x=1; [ $x = 1 ] || exit 1",
    'x=; : ${x:=1}; [ -n "$x" ] || exit 1',
    "n=0; echo $((n += 1)); [ $n = 1 ] || exit 1",
    'x=; printf -v x %s 1; [ -n "$x" ] || exit 1',
    'p="a*"; [[ abc == $p ]] || exit 1',
    '[[ "" -eq 0 && 010 -eq 8 ]] || exit 1',
    'IFS=,; list=a,b; set -- $list; [ "$2" = b ] || exit 1',
    'set -- $(echo a b); [ -n "$2" ] || exit 1',
    'set -o pipefail a b; [ "$1" = a ] || exit 1',
    "set -- -e; false",
    "set -e; x=$(false; echo ok)",
    "while true; do while true; do break 2; done; done",
    "while true; do for host in a b; do ping $host && exit 0; done; sleep 1; done",
    "while true; do until ping a; do ping b && break 2; done; sleep 1; done",
    "command exit 0; exit 1",
  ])("neither fails nor runs for ever: %j", (text) => {
    expect(read(`${text}; true`, "bash")).toMatchObject({ takes: 0, exitCode: 0 });
  });

  it.for(["if [ -f /x ]; then go() { exec a; }; else go() { exec b; }; fi; go; true", "trap exit TERM; read line"])(
    "is not said to ignore SIGTERM: %j",
    (text) => expect(reaction(text, "bash")).toBeUndefined(),
  );
});

describe("a hook that waits for its own file to go", () => {
  const lifecycle = {
    preStop: { exec: { command: ["sh", "-c", "touch /tmp/d; while [ -f /tmp/d ]; do sleep 1; done"] } },
  };
  const hookOf = (command) => commandsOf({ name: "app", image: "web", command, lifecycle }).play("preStop", image());

  it("is a guess, since the app may remove it", () => {
    expect(hookOf(["app"])).toMatchObject({ takes: 1000, opaque: true });
  });

  it("never ends if there is no app", () => expect(hookOf(["sleep", "inf"]).takes).toBe(Infinity));
});
