export { INGREDIENT_NAMES, ingredientsOf } from "./ingredients";
export { anyScenario, deploymentScenario, generateScenarios, podScenario, type GeneratedScenario } from "./scenarios";
