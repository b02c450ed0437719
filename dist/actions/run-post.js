require('../sweepgate.js').entries['actions/run-post']();
