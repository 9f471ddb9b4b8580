import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "max-lines-per-function": ["error", 70],
      "no-shadow": "error",
      // tsc knows the globals of the browser and of Node.js, and checks this.
      "no-undef": "off",
      "no-var": "error",
      "prefer-const": "error",
      // Users' names must stay text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  { files: ["report/**/*.js"], languageOptions: { sourceType: "script", ecmaVersion: 2020 } },
];
