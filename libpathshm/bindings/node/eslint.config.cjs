// `make lint-node` puts these two on NODE_PATH.
const javascript = require('@eslint/js');
const typescript = require('typescript-eslint');

module.exports = typescript.config(
  javascript.configs.recommended,
  typescript.configs.recommended,
  { rules: { '@typescript-eslint/no-require-imports': ['error', { allow: ['\\.node$'] }] } },
);
