import js from "@eslint/js";
import globals from "globals";

const worklets = ["**/*worklet*.js"];

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Callers' words reach these pages, and must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Use textContent, or build elements.",
        })),
      ],
    },
  },
  { ignores: worklets, languageOptions: { globals: globals.browser } },
  { files: worklets, languageOptions: { globals: globals.audioWorklet } },
];
