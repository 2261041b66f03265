const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
  configs.recommended,
  { languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["tests/fixtures/*.js"], languageOptions: { globals: globals.node } },
];
