import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    // The page's scripts share one scope. tsc knows it, and is what finds an undefined name.
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error", "max-len": ["error", 140] },
  },
];
