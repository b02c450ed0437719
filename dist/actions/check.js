require('../sweepgate.js').entries['actions/check']();
