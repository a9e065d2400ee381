const { builtinRules } = require("eslint/use-at-your-own-risk");

const recommended = [...builtinRules].filter(([, rule]) => rule.meta.docs.recommended);

module.exports = [{
  languageOptions: { sourceType: "script" },
  rules: {
    ...Object.fromEntries(recommended.map(([name]) => [name, "error"])),
    // The files are joined into one script, so only tsc sees all of its names.
    "no-undef": "off",
    "no-unused-vars": ["error", { vars: "local" }],
    "eqeqeq": "error",
    "prefer-const": "error",
    "no-restricted-properties": ["error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
  },
}];
