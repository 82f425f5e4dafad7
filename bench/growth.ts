// Times each piece of work at two sizes, and prints as JSON how many times as long the larger took.
// Its arguments choose the pieces whose names begin with them, such as `matcher` or `drain`. The table goes to stderr.
import { CONTROLLERS } from "./growth/controllers";
import { DRAINS } from "./growth/drains";
import { MATCHERS } from "./growth/matchers";
import { METHODS } from "./growth/methods";
import { timeBothSizes } from "./growth/piece";
import { REPORTS } from "./growth/reports";
import { ROUTES } from "./growth/routes";

/** In milliseconds. The fewer pieces are chosen, the more rounds each gets, and the steadier is its ratio. */
const FOR_ALL = 100_000;
const MOST_FOR_ONE = 10_000;

const prefixes = process.argv.length > 2 ? process.argv.slice(2) : [""];
const pieces = [...MATCHERS, ...DRAINS, ...METHODS, ...REPORTS, ...CONTROLLERS, ...ROUTES];
const chosen = pieces.filter(({ name }) => prefixes.some((prefix) => name.startsWith(prefix)));
if (chosen.length === 0) throw new Error(`The pieces are:\n${pieces.map(({ name }) => name).join("\n")}`);

const patience = Math.min(MOST_FOR_ONE, FOR_ALL / chosen.length);
const width = Math.max(...chosen.map(({ name }) => name.length));
const cell = (size: number, time: number) => `${String(size).padStart(6)}: ${time.toFixed(1).padStart(7)} ms`;
const ratios: Record<string, number> = {};
for (const piece of chosen) {
  const { name, sizes } = piece;
  const [few, many] = await timeBothSizes(piece, patience);
  ratios[name] = many / few;
  console.error(
    name.padEnd(width),
    cell(sizes[0], few),
    cell(sizes[1], many),
    `${(many / few).toFixed(1).padStart(6)} times`,
  );
}
console.log(JSON.stringify(ratios));
