const { isRunnersWorkspace, keepWorkspace } = require('./runner.cjs');

if (isRunnersWorkspace) keepWorkspace();
