#!/usr/bin/env node
if (['check', 'plan', 'diff', 'matrix'].includes(process.argv[2])) require('./quick.js');
else require('./sweepgate.js').entries.cli();
