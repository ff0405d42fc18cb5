import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "build-*/", ".deps/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["web/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["web/**"], languageOptions: { globals: globals.node } },
];
