import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Names from analysed code must stay text: build elements with `h`.",
}));

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { "no-restricted-properties": ["error", ...markup] } },
  { files: ["browser/**"], languageOptions: { globals: globals.node } },
];
