import type { ShellState } from "./state";
import { BASH_OPERATOR } from "./syntax";
import type { Value } from "./words";

/** `undefined` if there is no telling. */
type Answer = boolean | undefined;

const COMPARISONS = new Map<Value, (left: number, right: number) => boolean>([
  ["-eq", (left, right) => left === right],
  ["-ne", (left, right) => left !== right],
  ["-lt", (left, right) => left < right],
  ["-le", (left, right) => left <= right],
  ["-gt", (left, right) => left > right],
  ["-ge", (left, right) => left >= right],
]);

function unary(shell: ShellState, operator: Value, operand: Value): Answer {
  if (operator === undefined || operand === undefined) return undefined;
  if (operator === "-n") return operand !== "";
  if (operator === "-z") return operand === "";
  if (!/^-[efrswxd]$/.test(operator)) return undefined;
  const state = shell.read(operand);
  if (state === "absent") return false;
  return state === "present" && /[efr]/.test(operator) ? true : undefined;
}

/** Within `[[ … ]]`, the right side may be a pattern, and a number any arithmetic. */
function bashBinary(left: string, operator: string, right: string): Answer {
  if (!COMPARISONS.has(operator)) return /[*?[(]/.test(right) ? undefined : binary(left, operator, right);
  const isDecimal = (word: string): boolean => /^(0?|-?[1-9]\d*)$/.test(word);
  return isDecimal(left) && isDecimal(right) ? binary(left || "0", operator, right || "0") : undefined;
}

function binary(left: Value, operator: Value, right: Value): Answer {
  if (left === undefined || right === undefined) return undefined;
  if (operator?.startsWith(BASH_OPERATOR)) return bashBinary(left, operator.slice(BASH_OPERATOR.length), right);
  if (operator === "=" || operator === "==") return left === right;
  if (operator === "!=") return left !== right;
  const compare = COMPARISONS.get(operator);
  if (!compare) return undefined;
  return /^-?\d+$/.test(left) && /^-?\d+$/.test(right) && compare(Number(left), Number(right));
}

/** What `test` says to these arguments. */
export function answerTest(shell: ShellState, args: readonly Value[]): Answer {
  const [first, second, third] = args;
  if (args.length > 16) return undefined;
  for (const joint of ["-o", "-a"]) {
    // One true side decides an `or`, and one false side an `and`.
    const decisive = joint === "-o";
    const at = args.indexOf(joint, 2);
    if (at < 0) continue;
    const answers = [answerTest(shell, args.slice(0, at)), answerTest(shell, args.slice(at + 1))];
    if (answers.includes(decisive)) return decisive;
    return answers.includes(undefined) ? undefined : !decisive;
  }
  if (first === "!" && args.length > 1) {
    const answer = answerTest(shell, args.slice(1));
    return answer === undefined ? undefined : !answer;
  }
  if (args.length === 0) return false;
  if (args.length === 1) return first === undefined ? undefined : first !== "";
  if (args.length === 2) return unary(shell, first, second);
  return args.length === 3 ? binary(first, second, third) : undefined;
}
