const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
  configs.recommended,
  { languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["tests/fixtures/*.js", "src/**/*.cjs"], languageOptions: { globals: globals.node } },
];
