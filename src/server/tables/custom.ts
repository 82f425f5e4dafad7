import { parseTime } from "../../objects/time";
import type { PrinterColumn } from "../discovery/catalog";
import { ageOf, type Cell, type Column, type Context, NAME } from "./columns";
import { firstMatch } from "./json-path";

const DEFAULT_COLUMN: PrinterColumn = { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" };

/** A value that is not of the column's type leaves the cell empty, except that anything can be shown as a string. */
function toCell(type: string, value: unknown, context: Context): Cell {
  if (value === undefined || value === null) return null;
  switch (type) {
    case "string":
      return typeof value === "string" ? value : JSON.stringify(value);
    case "integer":
      return typeof value === "number" ? Math.trunc(value) : null;
    case "number":
      return typeof value === "number" ? value : null;
    case "boolean":
      return typeof value === "boolean" ? value : null;
    case "date":
      if (typeof value !== "string") return null;
      return Number.isNaN(parseTime(value)) ? "<invalid>" : ageOf(value, context);
    default:
      return null;
  }
}

/** The columns of a custom resource, from its definition's `additionalPrinterColumns`. */
export function customColumns(printerColumns: readonly PrinterColumn[]): Column[] {
  const toColumn = ({ jsonPath, ...definition }: PrinterColumn): Column => ({
    ...definition,
    cell: (object, context) => toCell(definition.type, firstMatch(jsonPath, object), context),
  });
  const declared = printerColumns.length > 0 ? printerColumns : [DEFAULT_COLUMN];
  return [NAME, ...declared.map(toColumn)];
}
