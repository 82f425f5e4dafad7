import { getOrCreate } from "../../objects/plain";
import type { Input } from "../check/files";
import type { Place } from "../check/report";

/** For each line, the template that Helm names among the comments that open its document. */
function templatesByLine(text: string): (string | undefined)[] {
  if (!text.includes("# Source: ")) return [];
  let template: string | undefined;
  let isInHead = true;
  return text.split(/\r\n?|\n/).map((line) => {
    if (/^---(\s|$)/.test(line)) [template, isInHead] = [undefined, true];
    else if (!/^\s*(#|$)/.test(line)) isInHead = false;
    else if (isInHead) template ??= /^\ufeff?# Source: (\S.*)$/.exec(line.trimEnd())?.[1];
    return template;
  });
}

/** Helm begins the path with the chart's name, which says nothing of where the chart lies. */
function inFolder(template: string, chart: string): string {
  const steps = chart.split("/").filter((step, index) => step !== "." && (step !== "" || index === 0));
  return [...steps, ...template.split("/").slice(1)].join("/");
}

/** Gives the function that adds `template` to whatever has a place in a rendered chart. */
export function templateFinder(inputs: readonly Input[], chart?: string): <T extends Place>(place: T) => T {
  const texts = new Map(inputs.map((input) => [input.name, "text" in input ? input.text : ""]));
  const tables = new Map<string, (string | undefined)[]>();
  return (place) => {
    const { file, line } = place;
    if (file === undefined || line === undefined) return place;
    const template = getOrCreate(tables, file, () => templatesByLine(texts.get(file) ?? ""))[line - 1];
    if (template === undefined) return place;
    return { ...place, template: chart ? inFolder(template, chart) : template };
  };
}
