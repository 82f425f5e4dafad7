export { endingScenario } from "./endings";
export { ENDING_NAMES, INGREDIENT_NAMES, ingredientsOf, RESTART_RULE_NAMES, WORKLOAD_NAMES } from "./ingredients";
export type { GeneratedScenario } from "./parts";
export {
  anyScenario,
  deploymentScenario,
  generateScenarios,
  lifecycleScenario,
  podScenario,
  THEMES,
  type Theme,
} from "./scenarios";
