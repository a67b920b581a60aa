// The page's scripts share one scope, so each names what it takes from the others and gives them.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    files: ["src/**/*.js", "tests/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { "eqeqeq": "error", "prefer-const": "error" },
  },
  {
    files: ["src/referee/languages/**/*.js"],
    languageOptions: { sourceType: "module", globals: globals.node },
  },
];
